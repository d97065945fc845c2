<!-- @component Shows what is about to land, with its commit message. -->
<script lang="ts">
  import type { Task } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { Live } from "../lib/state/live.svelte";
  import { count } from "../lib/text/format";
  import ChoiceRow from "../shell/ChoiceRow.svelte";
  import Dialog from "../ui/Dialog.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Ticked from "../ui/Ticked.svelte";
  import Findings from "./Findings.svelte";
  import type { Lander, Way } from "./landing.svelte";

  let { task, shown, way, lander }: { task: Task; shown: Task; way: Way; lander: Lander } = $props();
  const proposed = new Live(
    () => lander.id,
    () => deck.call("work/message", { id: lander.id }),
  );
  const { verification } = $derived(shown);
  const suspect = $derived(shown.verdict === "suspect");
  const outdated = $derived(task.verification?.tree !== verification?.tree || task.verdict !== shown.verdict);
  const worktree = $derived(deck.sessions.get(task.session)?.worktree);
  const target = $derived(worktree?.joins ? "the plan's branch" : (worktree?.target ?? "its branch"));
  const message = $derived(lander.message.value ?? proposed.value ?? "");
  const grave = $derived(verification?.findings.filter(({ effect }) => effect !== "passed") ?? []);
  let accepted = $state(false);
</script>

<Dialog
  title={suspect ? `Land suspect work on ${target}?` : `Land on ${target}`}
  verb={suspect ? "Land anyway" : "Land"}
  action={new Action()}
  ready={Boolean(message.trim()) && !outdated && (accepted || !suspect)}
  wide
  onsubmit={async () => lander.land(shown, way, accepted)}
  onclose={() => (lander.asking = null)}
>
  {#if suspect}
    {#if !grave.some(({ text }) => text === shown.reason)}<p class="verbatim"><Ticked text={shown.reason} /></p>{/if}
    <Findings findings={grave} />
    <div class="frame">
      <ChoiceRow
        label="I have read these changes and accept them"
        checked={accepted}
        onchange={() => (accepted = !accepted)}
      >
        This holds for snapshot <code>{verification?.tree.slice(0, 10)}</code> alone, and is recorded with the task.
      </ChoiceRow>
    </div>
  {/if}
  <label class="stack">
    <span class="label">Commit message</span>
    <textarea
      class="field growing mono"
      readonly={proposed.loading && lander.message.value === null}
      bind:value={() => message, (text) => (lander.message.value = text)}></textarea>
  </label>
  <ProblemBox problem={proposed.problem} />
  <p class="note">
    One commit, of the {count(verification?.changed.length ?? 0, "changed file")} that the checks saw. If the branch has moved,
    the two are merged and checked first.
    {#if worktree?.joins}The plan then goes on, and your own branch stays as it is.{/if}
    {#if way.no_verify}Your hooks are skipped.{/if}
    {#if way.resolve}The agent mends what does not fit.{/if}
  </p>
  {#if outdated}
    <p class="toned" data-tone="warn" role="alert">
      The work has changed since you opened this. Look at it again first.
    </p>
  {/if}
</Dialog>

<style>
  textarea {
    min-height: 7rem;
    max-height: 16rem;
  }
</style>
