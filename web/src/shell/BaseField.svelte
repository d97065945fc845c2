<!-- @component Chooses what a worktree starts from. Without a choice, that is the branch that is checked out. -->
<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import GitBranch from "@lucide/svelte/icons/git-branch";
  import Visible from "../ui/Visible.svelte";
  import type { Start } from "./start.svelte";

  let { start }: { start: Start } = $props();
  const branches = $derived(start.branches.value ?? []);
  const uid = $props.id();
  const name = $derived(start.base ?? branches.find((branch) => branch.checked_out)?.name ?? "HEAD");
  const lands = $derived(branches.some((branch) => branch.name === name && !branch.remote));
</script>

{#if branches.length}
  <div class="stack">
    <span class="label" id={uid}>Base branch</span>
    <button
      class="field row"
      type="button"
      aria-haspopup="dialog"
      aria-labelledby="{uid} {uid}-name"
      onclick={() => (start.choosingBase = true)}
    >
      <GitBranch class="faint" />
      <span class="grow truncate" id="{uid}-name"><Visible text={name} oneLine /></span>
      <ChevronDown class="faint" />
    </button>
    {#if !lands}
      <p class="note">This is not a local branch, so the work cannot land. You can push or merge its branch.</p>
    {/if}
  </div>
{/if}
