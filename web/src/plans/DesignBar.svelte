<!-- @component Above a design session's composer: how its plan stands, and a button for each of its commands. -->
<script lang="ts">
  import Square from "@lucide/svelte/icons/square";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { draftOf } from "../lib/state/drafts.svelte";
  import { HERE } from "../lib/state/host";
  import { isBusy, MARKS } from "../lib/status";
  import { useDesk } from "../session/desk.svelte";
  import Act from "../ui/Act.svelte";
  import { keepFocus } from "../ui/focus";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import StatusMark from "../ui/StatusMark.svelte";
  import { obey } from "./commands";
  import { orderIn, type Order } from "./slash";

  const desk = useDesk();
  const { session } = $derived(desk);
  const draft = draftOf(desk.session.id);
  const action = new Action();
  const plan = $derived(deck.planDraftedIn(session));
  const revision = $derived(plan?.revisions.at(-1));
  const { status, acts, primary, objection } = $derived(deck.standings.plan(plan));
  const off = $derived(action.busy || isBusy(session));

  /** What is written in the composer goes with it, as if it followed the command. */
  function press(name: Order["name"]) {
    const text = name === "approve" ? "" : draft.content.text;
    const argument = orderIn(text, session, [])?.argument ?? text.trim();
    void action.run(() => obey({ name, argument }, session, () => draft.delivered({ text, attachments: [] })));
  }
</script>

<section class="stack" aria-label="Design" tabindex="-1" {@attach keepFocus}>
  <ProblemBox problem={action.problem ?? (plan?.terms ? null : (plan?.problem ?? null))} />
  <div class="row line">
    <span class="row grow" role="status">
      {#if plan && (revision || acts.includes("cancel"))}
        <StatusMark status={MARKS[status]} />
        {#if revision}<a class="link truncate" href="{HERE}/plans/{plan.id}">Open revision {revision.number}</a>{/if}
      {:else}
        <span class="note">No plan yet</span>
      {/if}
    </span>
    <span class="row">
      {#if plan && acts.includes("cancel")}
        <Act data-main onclick={() => action.run(() => deck.call("work/cancel", { id: plan.id }))}>
          <Square /> Cancel
        </Act>
      {:else}
        <Act {off} title="Start what is written below as a task, with no plan" onclick={() => press("exec")}>Exec</Act>
        {#if plan && acts.includes("approve")}
          {#if acts.includes("critique")}
            <Act
              off={action.busy}
              primary={primary === "critique"}
              onclick={() => action.run(() => deck.call("design/critique", { id: plan.id }))}
            >
              Critique
            </Act>
          {/if}
          <Act
            {off}
            primary={primary === "revise"}
            data-main
            title="What is written below goes with it"
            onclick={() => press("revise")}
          >
            Revise
          </Act>
          <Act primary={primary === "approve"} off={action.busy} onclick={() => press("approve")}>
            Approve{objection ? " anyway" : ""}…
          </Act>
        {:else}
          <Act
            {off}
            primary={!revision}
            data-main
            title="Turn the conversation into a plan"
            onclick={() => press("crystallize")}
          >
            Crystallize
          </Act>
        {/if}
      {/if}
    </span>
  </div>
</section>

<style>
  section {
    flex: none;
    outline: 0;
  }
  .line {
    flex-wrap: wrap;
    justify-content: end;
  }
  .grow {
    min-width: fit-content;
  }
</style>
