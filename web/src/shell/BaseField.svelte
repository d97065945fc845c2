<!-- @component Chooses what a worktree starts from. Without a choice, that is the branch that is checked out. -->
<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import GitBranch from "@lucide/svelte/icons/git-branch";
  import type { Branch } from "../lib/api/types";
  import Visible from "../ui/Visible.svelte";

  let { branches, base, onopen }: { branches: Branch[]; base: string | null; onopen: () => void } = $props();
  const uid = $props.id();
  const name = $derived(base ?? branches.find((branch) => branch.checked_out)?.name ?? "HEAD");
  const lands = $derived(branches.some((branch) => branch.name === name && !branch.remote));
</script>

<div class="stack">
  <span class="label" id={uid}>Base branch</span>
  <button class="field row" type="button" aria-haspopup="dialog" aria-labelledby="{uid} {uid}-name" onclick={onopen}>
    <GitBranch class="faint" />
    <span class="grow truncate" id="{uid}-name"><Visible text={name} oneLine /></span>
    <ChevronDown class="faint" />
  </button>
  {#if branches.length && !lands}
    <p class="note">This is not a local branch, so the work cannot land. You can push or merge its branch.</p>
  {/if}
</div>

<style>
  button {
    text-align: start;
  }
</style>
