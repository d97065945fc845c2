<!-- @component A fold that is still open when the reader scrolls back to it. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Fold from "../ui/Fold.svelte";
  import { useReading } from "./reading";

  let { id, summary, children }: { id: number; summary: Snippet; children: Snippet } = $props();
  const reading = useReading();
</script>

<Fold {summary} {children} bind:open={() => reading.isOpen(`${id}`), () => reading.toggle(`${id}`)} />
