<!-- @component A design session's plan, beside the conversation. -->
<script lang="ts">
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { useDesk } from "../session/desk.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Visible from "../ui/Visible.svelte";
  import Critique from "./Critique.svelte";
  import Document from "./Document.svelte";

  const desk = useDesk();
  const plan = $derived(deck.planDraftedIn(desk.session));
  const revision = $derived(plan?.revisions.at(-1));
  const { objection } = $derived(deck.standings.plan(plan));
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<section class="stack" aria-label="Plan" tabindex="0">
  {#if plan && revision}
    <div>
      <h2 class="verbatim"><Visible text={revision.blueprint.title} oneLine /></h2>
      <a class="link" href="{HERE}/plans/{plan.id}">Revision {revision.number}: its graph, changes and JSON</a>
    </div>
    <ProblemBox problem={objection} tone="warn" live={false} />
    <Critique {revision} awaited={plan.state === "critiquing"} />
    <Document blueprint={revision.blueprint} />
  {:else}
    <p class="faint nothing">
      {plan?.state === "drafting"
        ? "The plan is being drafted."
        : "Talk the change through. Crystallize then turns it into a plan, which appears here."}
    </p>
  {/if}
</section>

<style>
  section {
    align-content: start;
    gap: 1.25rem;
    height: 100%;
    overflow-y: auto;
    padding: 1rem;
    background: var(--sunken);
    outline-offset: -2px;
  }
  h2 {
    font-size: var(--text-body);
  }
  .nothing {
    padding: 2rem;
    text-align: center;
  }
</style>
