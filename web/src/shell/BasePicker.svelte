<!-- @component The list that a BaseField opens. It stands outside the field's form. -->
<script lang="ts">
  import Picker from "../ui/Picker.svelte";
  import { baseChoices } from "./branches";
  import type { Start } from "./start.svelte";

  let { start }: { start: Start } = $props();
</script>

{#if start.choosingBase}
  <Picker
    label="Start from"
    placeholder="Find a branch, or name a tag or commit"
    search={(query) => baseChoices(start.branches.value ?? [], query)}
    onpick={({ name }) => (start.base = name)}
    onclose={() => (start.choosingBase = false)}
  />
{/if}
