<!-- @component The line that stands for entries which a rewind has set aside, and unfolds them. -->
<script lang="ts">
  import type { Span } from "../lib/api/types";
  import { useReading } from "./reading";

  let { span }: { span: Span } = $props();
  const reading = useReading();
  const name = $derived(`aside ${span.first}`);
  const open = $derived(reading.isOpen(name));
</script>

<p class="row note">
  Set aside by a rewind
  <button class="link" aria-expanded={open} onclick={() => reading.toggle(name)}>{open ? "Hide" : "Show"}</button>
</p>

<style>
  p {
    padding-block: 0.625rem 0.375rem;
  }
  p::after {
    content: "";
    flex: 1;
    border-top: 1px dashed var(--line-strong);
  }
</style>
