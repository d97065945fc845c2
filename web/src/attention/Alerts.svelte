<!-- @component Alerts the user to each item that is raised while it is mounted. It draws nothing. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { machines } from "../shell/machines.svelte";
  import { alertTo, keyOf } from "./alert";
  import { queue, type Needy } from "./queue.svelte";

  /** By item, how to take its alert back. */
  let known = new Map<string, () => void>();
  /** The machines that have been heard from. What one holds at first is no news. */
  let heard: string[] = [];

  $effect(() => {
    const { sessions } = queue;
    const loaded = machines.outlines.flatMap(({ shelf }) => (shelf.loaded ? [shelf.host] : []));
    untrack(() => {
      const begin = (session: Needy) => (heard.includes(session.on.host) ? alertTo(session) : () => {});
      const now = new Map(sessions.map((session) => [keyOf(session), known.get(keyOf(session)) ?? begin(session)]));
      for (const [key, withdraw] of known) if (!now.has(key)) withdraw();
      [known, heard] = [now, loaded];
    });
  });

  // No later page could close these notifications, or hear a click on them.
  const withdrawAll = () => known.forEach((withdraw) => withdraw());
  $effect(() => withdrawAll);
</script>

<svelte:window onpagehide={withdrawAll} />
