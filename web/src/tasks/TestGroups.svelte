<!-- @component How tests fared, from the base to the work. -->
<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import Minus from "@lucide/svelte/icons/minus";
  import Warning from "@lucide/svelte/icons/triangle-exclamation-point";
  import X from "@lucide/svelte/icons/x";
  import type { CaseGroup, Verification } from "../lib/api/types";
  import Fold from "../ui/Fold.svelte";
  import Visible from "../ui/Visible.svelte";

  const ICONS = { good: Check, bad: X, warn: Warning, plain: Minus };
  const TONES: Record<CaseGroup["change"], keyof typeof ICONS> = {
    broken: "bad",
    still_failing: "warn",
    vanished: "warn",
    skipped: "warn",
    flaky: "warn",
    fixed: "good",
    moved: "plain",
    new_proving: "good",
    new_idle: "plain",
    new: "plain",
  };
  const FEW = 5;

  /** `unfolded` opens the short lists. */
  let { verification, unfolded = false }: { verification: Verification; unfolded?: boolean } = $props();
  const failures = $derived(verification.results.flatMap((result) => result.failures));
</script>

{#if verification.tests.length}
  <div>
    {#each verification.tests as { change, count, text, names } (change)}
      {const Icon = $derived(ICONS[TONES[change]])}
      <Fold open={unfolded && count <= FEW}>
        {#snippet summary()}
          <span class="row toned mark" data-tone={TONES[change]}><Icon /></span><span class="grow">{text}</span>
        {/snippet}
        <ul class="plain-list" aria-label={text}>
          {#each names as name, index (index)}
            {const message = $derived(failures.find((failure) => failure.name === name)?.message)}
            <li>
              <code class="verbatim"><Visible text={name} oneLine /></code>
              {#if message}<p class="note verbatim"><Visible text={message} /></p>{/if}
            </li>
          {/each}
          {#if count > names.length}<li class="note">and {(count - names.length).toLocaleString("en")} more</li>{/if}
        </ul>
      </Fold>
    {/each}
  </div>
{/if}

<style>
  .mark {
    flex: none;
  }
  p {
    margin: 0 0 0.25rem 0.75rem;
  }
</style>
