<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import Copy from "@lucide/svelte/icons/copy";
  import X from "@lucide/svelte/icons/x";

  /** A function for `text` is called at the click. */
  let { text, label = "Copy" }: { text: string | (() => string); label?: string } = $props();
  const OUTCOMES = {
    copied: { icon: Check, tone: "good", says: "Copied" },
    refused: { icon: X, tone: "bad", says: "The browser did not allow copying" },
  };
  let outcome = $state.raw<(typeof OUTCOMES)["copied"]>();

  $effect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => (outcome = undefined), 2000);
    return () => clearTimeout(timer);
  });

  async function copy() {
    try {
      await navigator.clipboard.writeText(typeof text === "string" ? text : text());
      outcome = OUTCOMES.copied;
    } catch {
      outcome = OUTCOMES.refused;
    }
  }
</script>

<button type="button" class="button quiet icon" aria-label={label} title={outcome?.says ?? label} onclick={copy}>
  {#if outcome}<span class="row toned" data-tone={outcome.tone}><outcome.icon /></span>{:else}<Copy />{/if}
  <span class="unseen" aria-live="polite">{outcome?.says}</span>
</button>

<style>
  button {
    position: relative;
    user-select: none;
  }
</style>
