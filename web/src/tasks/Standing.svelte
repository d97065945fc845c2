<!-- @component Where a task, or the whole of a plan, stands, with all that can be done about it. -->
<script lang="ts">
  import ArchiveRestore from "@lucide/svelte/icons/archive-restore";
  import Play from "@lucide/svelte/icons/play";
  import type { Snippet } from "svelte";
  import type { Session, Task } from "../lib/api/types";
  import { offer } from "../lib/keys/offers.svelte";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { view } from "../lib/state/view.svelte";
  import Pull from "../pulls/Pull.svelte";
  import Act from "../ui/Act.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Actions from "./Actions.svelte";
  import { linesOf, typedChecks } from "./lines";
  import LinesField from "./LinesField.svelte";
  import Verdict from "./Verdict.svelte";

  /** `children` follow the verdict. */
  let { task, session, children }: { task: Task; session: Session; children?: Snippet } = $props();
  const action = new Action();
  const { acts, obstacle, own_checks } = $derived(deck.standings.task(task));
  const later = $derived(!task.landing && session.task !== task.id ? session.task : null);
  const asks = $derived(acts.includes("verify") ? own_checks : null);
  const typed = $derived(typedChecks(session.id));
  const text = $derived(typed.value ?? task.contract.withheld.join("\n"));
  const checks = $derived(asks ? linesOf(text) : []);
  const ready = $derived(acts.includes("verify") && !action.busy && (asks !== "needed" || checks.length > 0));
  const canBeSent = $derived(
    session.worktree && !acts.includes("restore") && !task.incomplete && !task.landing && !session.worktree.joins,
  );

  const restore = () => action.run(() => deck.call("archive/restore", { id: session.id }));
  const verify = () =>
    action.run(async () => {
      const [{ id }, sent] = [task, checks.length ? typed : null];
      const started = await deck.call("work/verify", { id, checks: sent && checks });
      sent?.clear();
      if (started.id !== id) view.go(`/tasks/${started.id}`);
    });

  offer("work.verify", verify, () => deck.online && ready);
</script>

<Verdict {task} />
{#if later}<p>This work has since been given <a href="{HERE}/tasks/{later}">other checks</a>.</p>{/if}
{@render children?.()}
{#if acts.includes("restore")}<p class="note">{obstacle}</p>{/if}
{#if asks}
  <LinesField
    label={asks === "needed" ? "Checks" : "Checks of your own"}
    hint="one command per line"
    bind:value={() => text, (value) => (typed.value = value)}
  />
{/if}
<ProblemBox problem={action.problem} />
<Actions {session} {task}>
  {#if acts.includes("restore")}<Act off={action.busy} onclick={restore}><ArchiveRestore /> Restore</Act>{/if}
  {#if !task.incomplete && !task.landing}<Act off={!ready} onclick={verify}><Play /> Verify</Act>{/if}
</Actions>
{#if !later && (session.pull || canBeSent)}<Pull {session} off={acts.includes("cancel")} />{/if}
