<!-- @component Chooses the machine on which new work starts, by opening the same form there. -->
<script lang="ts">
  import { tick } from "svelte";
  import { HOST } from "../lib/state/host";
  import { view } from "../lib/state/view.svelte";
  import { machines } from "../shell/machines.svelte";
  import { hosts } from "./hosts.svelte";
  import { LINKS } from "./links";

  /** A dialog gives the focus to what comes first, but Enter is to submit the form, as it does without hosts. */
  function passFocus(field: HTMLElement) {
    const next = () => field.closest("form")?.querySelector<HTMLElement>("select, input, textarea");
    void tick().then(() => field.contains(document.activeElement) && next()?.focus());
  }
</script>

<div class="stack" role="group" aria-label="Host" {@attach passFocus}>
  <span class="label">Host</span>
  <div class="row wrap">
    {#each hosts.outlines as { shelf } (shelf.host)}
      {const state = $derived(hosts.named.get(shelf.host)?.remote.state ?? "connected")}
      <button
        type="button"
        class="button"
        aria-pressed={shelf.host === HOST}
        disabled={state !== "connected"}
        title={LINKS[state].label}
        onclick={() => shelf.host === HOST || view.go(`/?new=${view.dialog?.name}`, shelf.base)}
      >
        <span class="truncate">{machines.nameOf(shelf)}</span>
      </button>
    {/each}
  </div>
</div>

<style>
  button {
    max-width: 100%;
  }
  [aria-pressed="true"] {
    border-color: var(--accent);
    color: var(--accent);
  }
</style>
