<!-- @component /exec: starts a task on the usual terms. It stays open only if there is something to ask first. -->
<script lang="ts">
  import { onMount } from "svelte";
  import { newKey } from "../lib/api/keys";
  import type { Session } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { view } from "../lib/state/view.svelte";
  import { Ground } from "../tasks/ground.svelte";
  import Groundwork from "../tasks/Groundwork.svelte";
  import Dialog from "../ui/Dialog.svelte";
  import Visible from "../ui/Visible.svelte";

  interface Props {
    session: Session;
    request: string;
    onstarted: () => void;
    onclose: () => void;
  }

  let { session, request, onstarted, onclose }: Props = $props();
  const action = new Action();
  const ground = new Ground(() => ({
    folder: deck.projects.get(session.project)?.folder ?? "",
    base: null,
    named: false,
  }));
  const key = newKey();
  let open = true;

  async function start() {
    const settled = await ground.settled();
    // The user may have cancelled while the folder was looked at.
    if (!open) return;
    const task = await deck.call("tasks/create", { ...settled, key, request, checks: [], agent: session.agent });
    onstarted();
    view.go(`/tasks/${task.id}`);
  }

  onMount(() => {
    void action.run(async () => {
      await ground.look();
      const own = await deck.call("projects/extensions", { folder: ground.place, agents: [session.agent] });
      if (!ground.unanswered && !ground.unnamed?.needs_consent && own?.trusted !== false) await start();
    });
    return () => (open = false);
  });
</script>

<Dialog title="Start a task with {session.agent_name}" verb="Start task" {action} wide onsubmit={start} {onclose}>
  <p class="verbatim"><Visible text={request} /></p>
  <Groundwork {ground} agents={[session.agent]}>
    {#each ground.unnamed?.checks ?? [] as text, index (index)}
      <p class="note verbatim">Check: <code><Visible {text} /></code></p>
    {/each}
  </Groundwork>
</Dialog>
