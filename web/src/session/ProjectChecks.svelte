<!-- @component Gives the checks of the project's file once that is trusted, and until then offers to trust it. -->
<script lang="ts">
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import { useDesk } from "./desk.svelte";
  import { SessionsFile } from "./projectFile.svelte";
  import TrustRequest from "./TrustRequest.svelte";

  let { checks = $bindable() }: { checks: string[] } = $props();
  const desk = useDesk();
  const action = new Action();
  const source = new SessionsFile(desk, () => `${desk.session.outcome} ${desk.task?.state}`);
  const file = $derived(source.value);
  // The card above the composer is asking already.
  const asked = $derived(["untrusted", "failed"].includes(desk.session.preparation?.state ?? ""));
  let open = $state(false);

  $effect(() => {
    checks = file?.trusted ? file.checks : [];
  });
</script>

{#if !asked}
  {#if file && !file.trusted}
    {#if open}
      <TrustRequest {file}>
        <button
          class="button primary"
          type="button"
          disabled={action.busy || !deck.online}
          onclick={() => action.run(() => source.trust(file))}
        >
          Trust
        </button>
        <button class="button" type="button" onclick={() => (open = false)}>Not now</button>
      </TrustRequest>
    {:else}
      <p class="note">
        .splashdeck.toml is not trusted, so its setup and checks are not used.
        <button class="link" type="button" onclick={() => (open = true)}>Read it</button>
      </p>
    {/if}
  {/if}
  <ProblemBox problem={action.problem ?? source.problem} tone="warn" live={action.problem !== null} />
{/if}
