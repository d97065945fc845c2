<!-- @component How a worktree's setup stands, and the decisions that it waits for. -->
<script lang="ts">
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import { Action } from "../lib/state/action.svelte";
  import { connectAgent } from "../lib/state/connecting";
  import { deck } from "../lib/state/deck.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import { useDesk } from "./desk.svelte";
  import { SessionsFile } from "./projectFile.svelte";
  import TrustRequest from "./TrustRequest.svelte";

  const desk = useDesk();
  const action = new Action();
  const { id, preparation, outcome, state: standing } = $derived(desk.session);
  const source = new SessionsFile(desk, () => preparation?.state === "untrusted");
  const disabled = $derived(action.busy || !deck.online);

  function prepare(skip: boolean, first?: () => Promise<void>) {
    void action.run(async () => {
      await first?.();
      const session = await deck.call("sessions/prepare", { id, skip });
      if (session.preparation?.state !== "untrusted" && session.preparation?.state !== "failed") void connectAgent(id);
      desk.compose("");
    });
  }
</script>

{#snippet skip()}<button class="button" {disabled} onclick={() => prepare(true)}>Skip setup</button>{/snippet}
{#snippet ways()}
  <button class="button" {disabled} onclick={() => prepare(false)}>Retry setup</button>
  {@render skip()}
{/snippet}

{#if preparation?.state === "running"}
  <div class="row note progress">
    <span class="row toned" data-tone="busy"><LoaderCircle class="spin" /></span>
    <span class="grow" role="status">Setting up the worktree. A prompt that you send now waits for it.</span>
    <button class="link" {disabled} onclick={() => action.run(() => deck.call("work/cancel", { id }))}>
      Stop setup
    </button>
  </div>
{:else if preparation?.state === "failed"}
  <ProblemBox problem={preparation.problem} tone="warn">{@render ways()}</ProblemBox>
{:else if preparation?.state === "untrusted"}
  {const file = $derived(source.value)}
  {#if file}
    <TrustRequest {file}>
      <button class="button primary" {disabled} onclick={() => prepare(false, () => source.trust(file))}>
        Trust and set up
      </button>
      {@render skip()}
    </TrustRequest>
  {:else if source.problem}
    <ProblemBox problem={source.problem} tone="warn">{@render ways()}</ProblemBox>
  {:else if !source.loading}
    <div class="row progress"><span class="note grow">.splashdeck.toml is gone.</span>{@render skip()}</div>
  {/if}
{:else if preparation?.state === "skipped" && outcome === null && standing === "idle"}
  <div class="row note progress">
    <span class="grow">This worktree's setup was skipped.</span>
    <button class="link" {disabled} onclick={() => prepare(false)}>Set it up</button>
  </div>
{/if}
<ProblemBox problem={action.problem} />

<style>
  .progress {
    padding-inline: 0.25rem;
  }
  .link {
    flex: none;
    min-height: 1.5rem;
  }
</style>
