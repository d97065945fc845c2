<script lang="ts">
  import Eye from "@lucide/svelte/icons/eye";
  import Folder from "@lucide/svelte/icons/folder";
  import GitBranch from "@lucide/svelte/icons/git-branch";
  import PanelRight from "@lucide/svelte/icons/panel-right";
  import Plug from "@lucide/svelte/icons/plug";
  import SquareTerminal from "@lucide/svelte/icons/square-terminal";
  import Unplug from "@lucide/svelte/icons/unplug";
  import Workflow from "@lucide/svelte/icons/workflow";
  import { offer, run, withShortcut } from "../lib/keys/offers.svelte";
  import { Action } from "../lib/state/action.svelte";
  import { connectAgent, connecting } from "../lib/state/connecting";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { view } from "../lib/state/view.svelte";
  import { isDesign, isRunning, markOf, planTitle, titleOf } from "../lib/status";
  import { fromHome } from "../lib/text/format";
  import SessionMenu from "../library/SessionMenu.svelte";
  import DrawerButton from "../shell/DrawerButton.svelte";
  import Lazy from "../ui/Lazy.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import StatusMark from "../ui/StatusMark.svelte";
  import { useDesk } from "./desk.svelte";

  const desk = useDesk();
  const { layout } = desk;
  const { session } = $derived(desk);
  const verdictInSight = $derived(layout.panelInSight && layout.panel === "changes");
  const own = $derived(deck.standings.session(session).status);
  // The panel tells how the task stands.
  const isTold = $derived(verdictInSight && session.state === "idle" && own === deck.standings.task(desk.task).status);
  const status = $derived(isTold ? null : markOf(own));
  const reviewed = $derived(session.reviews ? deck.sessions.get(session.reviews) : undefined);
  const plan = $derived(deck.planOf(session));
  const heirs = $derived([...deck.sessions.values()].filter(({ parent }) => parent?.session === session.id));
  const folder = $derived(fromHome(deck.home, session.worktree?.repository ?? session.folder));
  const action = new Action();
  let forking = $state(false);

  const disconnect = () => action.run(() => deck.call("sessions/disconnect", { id: session.id }));
  const attempt = $derived(connecting(session.id));
  // An agent that was lost has its own way back, above the composer.
  const resting = $derived(
    !session.connected &&
      session.state === "idle" &&
      !session.archived &&
      !session.history.deleted &&
      !isRunning(deck.taskOf(session)),
  );
  const connect = () => connectAgent(session.id);
  offer("agent.connect", connect, () => resting && deck.online);
  offer("agent.disconnect", disconnect, () => session.connected && deck.online);
  offer(
    "session.fork",
    () => (forking = true),
    () => deck.online && !session.archived && !isDesign(session),
  );
</script>

<header class="row bar">
  <DrawerButton />
  <div class="grow">
    <h1 class="truncate" title={session.title}>{titleOf(session)}</h1>
    <div class="row note facts">
      {#if isDesign(session)}<strong class="row fact toned" data-tone="busy"><Eye /> Design, read-only</strong>{/if}
      <span class="truncate agent">{session.agent_name}</span>
      {#if session.item}
        <Lazy load={() => import("../work/ItemFacts.svelte")} props={{ session, item: session.item }} what="its item" />
      {/if}
      {#if reviewed}
        <a class="row fact link" href="{HERE}/sessions/{reviewed.id}">
          <Eye /> <span class="truncate">Reviews {titleOf(reviewed)}</span>
        </a>
      {/if}
      {#if plan}
        <a class="row fact link" href="{HERE}/plans/{plan.id}">
          <Workflow /> <span class="truncate">{planTitle(plan)}</span>
        </a>
      {/if}
      {#if session.parent ?? heirs.length}
        <Lazy load={() => import("../fork/Relatives.svelte")} props={{ session, heirs }} what="its links" />
      {/if}
      <span class="row fact wide-only" title={folder}>
        <Folder />
        <span class="truncate">{folder.length > 32 ? folder.replace(/^.+(?=[\\/].)/, "…") : folder}</span>
      </span>
      {#if session.worktree && !isDesign(session)}
        <span class="row fact wide-only" title="{session.worktree.branch}, in a worktree at {session.worktree.root}">
          <GitBranch /> <span class="truncate">{session.worktree.branch}</span>
        </span>
      {/if}
    </div>
  </div>
  <span class="row state" role="status">
    {#if status}<StatusMark {status} iconOnly={view.narrow.current} />{:else}<span class="note wide-only">
        {session.connected && deck.online ? "Ready" : "Not connected"}
      </span>{/if}
  </span>
  <div class="row tools">
    {#if session.connected}
      <button
        class="button quiet icon"
        aria-label="Disconnect"
        title={withShortcut("Disconnect: end the agent's process", "agent.disconnect")}
        disabled={action.busy || !deck.online}
        onclick={disconnect}
      >
        <Unplug />
      </button>
    {:else if resting}
      <button
        class="button quiet icon wide-only"
        aria-label="Connect"
        title={withShortcut("Connect: start the agent, and send nothing", "agent.connect")}
        disabled={attempt.busy || !deck.online}
        onclick={connect}
      >
        <Plug />
      </button>
    {/if}
    {#if !session.archived}
      <button
        class="button quiet icon"
        aria-label="Terminal"
        title={withShortcut("Terminal", "terminal.toggle")}
        onclick={() => run("terminal.toggle")}
      >
        <SquareTerminal />
      </button>{/if}
    <button
      class="button quiet icon"
      aria-label="Side panel"
      title={withShortcut("Changes, files and review", "panel.toggle")}
      aria-expanded={layout.open}
      onclick={() => layout.toggle()}
    >
      <PanelRight />
    </button>
    <SessionMenu {action} />
  </div>
</header>
{#if action.problem}<div class="under"><ProblemBox problem={action.problem} /></div>{/if}
{#if forking}
  <Lazy
    load={() => import("../fork/ForkDialog.svelte")}
    props={{ session, onclose: () => (forking = false) }}
    what="the fork's form"
    modal
  />
{/if}

<style>
  header,
  .under {
    border-bottom: var(--border);
  }
  h1 {
    font-size: var(--text-body);
    line-height: 1.35;
  }
  .facts {
    gap: 0.75rem;
  }
  strong,
  .agent,
  .state,
  .tools {
    flex: none;
  }
  .agent {
    max-width: 100%;
  }
  strong + .agent {
    flex: initial;
  }
  .fact {
    gap: 0.25rem;
    :global(.lucide) {
      width: 12px;
      height: 12px;
    }
  }
  .tools {
    gap: 0.125rem;
  }
  .under {
    padding: 0.75rem 1rem;
    background: var(--sunken);
  }
</style>
