<!-- @component Alerts the user to each item that is raised while it is mounted. It draws nothing. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { alertTo, keyOf } from "./alert";
  import { queue } from "./queue.svelte";

  /** By item, how to take its alert back. */
  let known = new Map(untrack(() => queue.sessions).map((session) => [keyOf(session), () => {}]));

  $effect(() => {
    const { sessions } = queue;
    untrack(() => {
      const now = new Map(sessions.map((session) => [keyOf(session), known.get(keyOf(session)) ?? alertTo(session)]));
      for (const [key, withdraw] of known) if (!now.has(key)) withdraw();
      known = now;
    });
  });

  // No later page could close these notifications, or hear a click on them.
  const withdrawAll = () => known.forEach((withdraw) => withdraw());
  $effect(() => withdrawAll);
</script>

<svelte:window onpagehide={withdrawAll} />
