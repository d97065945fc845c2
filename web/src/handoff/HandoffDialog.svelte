<!-- @component Gives a session's work to another agent, with a brief that the user can edit. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { AgentReport, Session } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { Agents } from "../lib/state/agents.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { ofHost } from "../lib/state/host";
  import { Latest } from "../lib/state/latest.svelte";
  import { Stored } from "../lib/state/stored.svelte";
  import { view } from "../lib/state/view.svelte";
  import Dialog from "../ui/Dialog.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";

  let { session, onclose }: { session: Session; onclose: () => void } = $props();
  const id = untrack(() => session.id);
  const action = new Action();
  const agents = new Agents();
  const made = new Latest<string>();
  /** `of` is when the session was last active as the edit began. */
  const edit = new Stored<{ text: string; of: string } | null>(`private.brief.${id}`, null);
  const usual = new Stored(ofHost("handoff.agent"), "");
  let picked = $state("");
  let field: HTMLTextAreaElement;

  const { updated, state: standing, agent: own } = $derived(session);
  const rank = (agent: AgentReport) => (agent.id === own ? 2 : agent.source === "npx" ? 1 : 0);
  const choices = $derived(agents.usable.toSorted((a, b) => rank(a) - rank(b)));
  const wanted = $derived(picked || (usual.value === own ? "" : usual.value));
  const agent = $derived(choices.find((choice) => choice.id === wanted) ?? choices[0]);
  const brief = $derived(edit.value?.text ?? made.value ?? "");

  $effect(() => {
    void [updated, standing];
    if (deck.online && !untrack(() => action.busy)) void made.load(deck.call("handoff/brief", { id }));
  });

  function discard() {
    edit.clear();
    field.focus();
  }

  async function handOff() {
    const chosen = agent?.id ?? "";
    const heir = await deck.call("handoff/start", { id, agent: chosen, brief });
    usual.value = chosen;
    edit.clear();
    onclose();
    view.go(`/sessions/${heir.id}`);
  }
</script>

<Dialog
  title="Hand off to another agent"
  verb={action.busy ? "Starting…" : "Hand off"}
  {action}
  ready={Boolean(agent && brief.trim())}
  onsubmit={handOff}
  {onclose}
>
  <label class="stack">
    <span class="label">Agent</span>
    <select class="field" bind:value={() => agent?.id, (id) => (picked = id ?? "")}>
      {#each choices as choice (choice.id)}
        <option value={choice.id}>{choice.name}{["", " (fetched by npx)", " (afresh)"][rank(choice)]}</option>
      {/each}
    </select>
  </label>
  <div class="stack">
    <label class="stack">
      <span class="label">Brief</span>
      <textarea
        class="field mono brief"
        spellcheck="false"
        placeholder={made.value === null && !made.problem ? "Writing the brief…" : ""}
        readonly={action.busy || (made.value === null && !edit.value)}
        bind:this={field}
        bind:value={() => brief, (text) => (edit.value = { text, of: edit.value?.of ?? updated })}></textarea>
    </label>
    <p class="note">
      {#if edit.value}
        {#if edit.value.of !== updated}
          <span class="toned" data-tone="warn">The session has gone on since you edited this.</span>
        {:else if edit.unsaved}
          <span class="toned" data-tone="warn">Your edits are too large to survive a reload.</span>
        {:else}
          Your edits are kept until you hand off.
        {/if}
        <button type="button" class="link" disabled={action.busy} onclick={discard}>Discard my edits</button>
      {:else}
        This is all that the new agent is told. It works in the same folder, in a session of its own.
      {/if}
    </p>
  </div>
  <ProblemBox problem={agents.problem ?? made.problem} />
</Dialog>

<style>
  :global(dialog.modal:has(.brief)) {
    width: 50rem;
  }
  textarea {
    height: clamp(8rem, var(--screen-height) - 27rem, 32rem);
    resize: none;
  }
</style>
