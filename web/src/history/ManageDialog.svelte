<!-- @component How a session stands to its agent's own history, and what can be done about either. -->
<script lang="ts">
  import { run } from "../lib/keys/offers.svelte";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { isBusy, titleOf } from "../lib/status";
  import { exactly } from "../lib/text/format";
  import { useDesk } from "../session/desk.svelte";
  import Dialog from "../ui/Dialog.svelte";
  import { modal } from "../ui/modal";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Visible from "../ui/Visible.svelte";

  let { onclose }: { onclose: () => void } = $props();
  const desk = useDesk();
  const { session, controls } = $derived(desk);
  const { id, history, agent_name: agent, agent_session: known } = $derived(session);
  const can = $derived(controls.abilities);
  const action = new Action();
  const deletion = new Action();
  let dialog: HTMLDialogElement;
  let said = $state("");
  /** The agent's id that the user is asked to confirm. */
  let confirming = $state<string | null>(null);

  const time = (stamp?: string | null) => stamp && exactly(stamp);
  const facts = $derived([
    ["Agent", [agent, history.imported?.version].filter(Boolean).join(" ")],
    ["Its id", history.deleted?.id ?? known ?? "None before the next prompt"],
    ...history.former.map((former) => ["Earlier id", former]),
    ["Its title", history.title],
    ["Folder", session.folder],
    ...session.extra_folders.map((folder) => ["Extra folder", folder]),
    ["Added", time(history.imported?.at)],
    ["Arguments then", history.imported?.arguments.join(" ")],
    ["Active there", time(history.updated)],
    ["Last synced", time(history.synced) || "Never"],
    ["Deleted there", time(history.deleted?.at)],
  ]);
  const kept = $derived(Boolean(known) || history.former.length > 0);
  const busy = $derived(isBusy(session));
  const STOP_FIRST = "Stop the turn first.";

  function act(doing: string, work: () => Promise<string>) {
    // The button may go.
    dialog.focus();
    return action.run(async () => {
      said = doing;
      said = await work().finally(() => (said = ""));
    });
  }

  const check = () =>
    act(`Asking ${agent}…`, async () => {
      const { history } = await deck.call("history/check", { id });
      if (!can.lists) return `${agent} cannot say when it was last active.`;
      if (!history.updated) return `${agent} lists no time for this conversation.`;
      return history.newer ? "There is new activity at the agent." : "There is no new activity.";
    });
  const refresh = () => act("Refreshing…", async () => (await deck.call("history/refresh", { id })).summary);
  const disconnect = () =>
    act("Disconnecting…", () => deck.call("sessions/disconnect", { id }).then(() => "Disconnected."));

  function remove() {
    dialog.close();
    run("session.delete");
  }

  async function deleteThere() {
    const { former } = (await deck.call("history/delete", { id, conversation: confirming ?? "" })).history;
    confirming = null;
    said = `The agent's history was deleted${former.length ? ", but not the earlier ids above" : ""}.`;
    dialog.focus();
  }
</script>

{#snippet way(label: string, what: string, onclick: () => unknown, unless: string | false = false)}
  <li class="row">
    <p class="grow note">{what} {unless || ""}</p>
    <button class="button" disabled={Boolean(unless) || action.busy || !deck.online} {onclick}>{label}</button>
  </li>
{/snippet}

<dialog class="modal" aria-label="Manage history" tabindex="-1" bind:this={dialog} {onclose} {@attach modal}>
  <div class="stack body">
    <h2 class="row">
      Manage history
      {#if history.newer}<span class="badge" data-tone="warn">New activity at the agent</span>{/if}
    </h2>
    <dl class="pairs">
      {#each facts.filter(([, value]) => value) as [label, value], place (place)}
        <dt>{label}</dt>
        <dd class="verbatim"><Visible text={value ?? ""} oneLine /></dd>
      {/each}
    </dl>
    <ul class="plain-list frame ruled">
      {#if known && (can.lists || !can.replays)}
        {@render way("Check the agent", `Asks ${agent} for new activity, and what it can do.`, check)}
      {/if}
      {#if known && can.replays && !session.archived}
        {const unless = $derived(busy ? STOP_FIRST : session.connected && "Disconnect first.")}
        {@render way("Refresh from agent", "Adds what took place outside Splashdeck.", refresh, unless)}
      {/if}
      {#if session.connected}
        {@render way("Disconnect", "Ends the agent until the next prompt.", disconnect, busy && STOP_FIRST)}
      {/if}
      {@render way("Remove local copy…", `Deletes this session.${kept ? ` ${agent} keeps its history.` : ""}`, remove)}
      {#if kept && can.deletes && !history.deleted}
        {const confirm = () => ([confirming, deletion.problem] = [known ?? "", null])}
        {@render way("Delete agent history…", "The transcript stays here, read-only.", confirm, busy && STOP_FIRST)}
      {/if}
    </ul>
    <ProblemBox problem={action.problem} />
  </div>
  <footer class="row">
    <p class="grow" role="status">{said}</p>
    <button class="button" onclick={() => dialog.close()}>Close</button>
  </footer>
</dialog>
{#if confirming !== null}
  <Dialog
    title="Delete the agent's history"
    verb={deletion.busy ? "Deleting…" : "Delete at the agent"}
    grave
    action={deletion}
    onsubmit={deleteThere}
    onclose={() => (confirming = null)}
  >
    <p class="verbatim">{agent} will no longer list or continue “{titleOf(session)}”. This cannot be undone here.</p>
    {#if history.former.length}
      <p>The versions from before its rewinds and fresh starts go too, unless you imported them.</p>
    {/if}
    <p>The transcript stays in Splashdeck, read-only. Whether the agent erases its files is up to the agent.</p>
    <p class={{ toned: history.newer }} data-tone="warn">
      {history.newer ? "There is new activity at the agent. " : ""}What took place outside Splashdeck since the last
      refresh is lost.
    </p>
  </Dialog>
{/if}

<style>
  dialog {
    width: 34rem;
    outline: 0;
    &[open] {
      display: flex;
      flex-direction: column;
      max-height: calc(var(--screen-height) - 2 * var(--modal-gap));
    }
  }
  .body {
    grid-auto-rows: max-content;
    gap: 0.875rem;
    overflow-y: auto;
    padding: 1rem 1.25rem 1.25rem;
  }
  h2 {
    font-size: 0.9375rem;
  }
  dl {
    row-gap: 0.125rem;
  }
  li {
    padding: 0.5rem 0.75rem;
    .button {
      width: 10.5rem;
      padding-inline: 0.25rem;
    }
  }
  footer {
    padding: 0.75rem 1.25rem;
    border-top: var(--border);
  }
</style>
