<script lang="ts">
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import { Action } from "../lib/state/action.svelte";
  import { near } from "../lib/state/deck.svelte";
  import Part from "../settings/Part.svelte";
  import { machines } from "../shell/machines.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import HostLine from "./HostLine.svelte";
  import { hosts } from "./hosts.svelte";

  const BLANK = { name: "", target: "", command: "" };
  const VERBATIM = { autocomplete: "off", autocapitalize: "off", spellcheck: false } as const;

  const action = new Action();
  let typed = $state({ ...BLANK });

  void machines.load();

  function add(event: SubmitEvent) {
    event.preventDefault();
    const [name, target, command] = [typed.name.trim(), typed.target.trim(), typed.command.trim() || null];
    void action.run(async () => {
      await near.call("hosts/add", { name, target, command });
      typed = { ...BLANK };
    });
  }
</script>

<Part title="Hosts" lead="Other machines with Splashdeck. Their sessions join the sidebar and the attention queue.">
  <ProblemBox problem={hosts.problem} />
  {#if hosts.all.length}
    <ul class="frame ruled plain-list">
      {#each hosts.all as { remote } (remote.name)}<HostLine {remote} />{/each}
    </ul>
  {:else if hosts.loaded}
    <p class="faint">You have added none.</p>
  {/if}
</Part>
<Part
  title="Add a host"
  lead="Splashdeck runs your own `ssh`, which must get in without asking anything. The host needs the same version of Splashdeck."
>
  <form class="stack" onsubmit={add}>
    <div class="pair">
      <label class="stack">
        <span class="label">Name</span>
        <input class="field" required placeholder="devbox" {...VERBATIM} bind:value={typed.name} />
      </label>
      <label class="stack">
        <span class="label">SSH target</span>
        <input class="field mono" required placeholder="me@devbox.example" {...VERBATIM} bind:value={typed.target} />
      </label>
    </div>
    <label class="stack">
      <span class="label">Command there <span class="faint">· only if it is not found</span></span>
      <input class="field mono" placeholder="~/tools/bin/splashdeck" {...VERBATIM} bind:value={typed.command} />
    </label>
    <ProblemBox problem={action.problem} />
    <div class="row">
      <button class="button primary" disabled={!near.online} aria-disabled={action.busy}>Add host</button>
      <p class="row note" role="status">
        {#if action.busy}<LoaderCircle class="spin" /> Trying the link…{/if}
      </p>
    </div>
  </form>
</Part>

<style>
  form,
  .pair {
    gap: 0.75rem;
  }
  .pair {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(12rem, 1fr));
  }
</style>
