<script lang="ts">
  import RotateCw from "@lucide/svelte/icons/rotate-cw";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import type { Restart } from "../lib/state/restart";
  import { titleOf } from "../lib/status";
  import { count } from "../lib/text/format";
  import Banner from "./Banner.svelte";

  const NAMED = 3;

  let { restart, ondismiss }: { restart: Restart; ondismiss: () => void } = $props();
  const sessions = $derived(restart.sessions.flatMap((id) => deck.sessions.get(id) ?? []));
  const harmless = $derived(!sessions.length && !restart.terminals);
</script>

<Banner icon={RotateCw} tone={harmless ? "busy" : "warn"} title="Splashdeck has restarted.">
  {#if sessions.length}
    That interrupted
    {#each sessions.slice(0, NAMED) as session, index (session.id)}
      {index ? ", " : ""}<a href="{HERE}/sessions/{session.id}">{titleOf(session)}</a>
    {/each}{sessions.length > NAMED ? ` and ${sessions.length - NAMED} more` : ""}.
  {/if}
  {#if restart.terminals}It closed {count(restart.terminals, "terminal")}.{/if}
  {harmless ? "No work was interrupted." : "Nothing is run again by itself."}
  {#snippet action()}<button class="button" onclick={ondismiss}>Dismiss</button>{/snippet}
</Banner>
