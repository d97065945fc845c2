<!-- @component Shows a component whose code is fetched when it is first needed. -->
<script lang="ts" module>
  /** The parts that this page has loaded, by `what`. */
  const loaded: Record<string, boolean> = {};
</script>

<script lang="ts" generics="Given extends object">
  import { untrack, type Component } from "svelte";
  import { failed } from "../lib/api/problems";
  import { near } from "../lib/state/deck.svelte";
  import ProblemBox from "./ProblemBox.svelte";

  interface Props {
    /** Called once. To show another component, use another `Lazy`. */
    load: () => Promise<{ default: Component<Given> }>;
    props?: Given;
    /** What is being loaded, as in "the terminal". Parts are told apart by it. */
    what: string;
  }

  let { load, props, what }: Props = $props();
  // A browser may remember a failed import for as long as the page lives, so none is tried that is sure to fail.
  const hopeless = () => near.link.state === "offline" && !loaded[what];
  let loading = $state.raw(untrack(() => (hopeless() ? undefined : start())));
  let retried = $state(false);
  const { problem } = $derived(
    failed(`Could not load ${what}.`, "The connection was lost, or Splashdeck was updated since this page was opened."),
  );

  $effect(() => {
    if (!loading && !hopeless()) loading = untrack(start);
  });

  async function start() {
    const name = what;
    const part = await load();
    loaded[name] = true;
    return part;
  }
</script>

{#if loading}
  {#await loading}
    <p class="note">Loading {what}…</p>
  {:then { default: Loaded }}
    <Loaded {...props as Given} />
  {:catch}
    <div>
      <ProblemBox {problem}>
        {#if retried}
          <button type="button" class="button" onclick={() => location.reload()}>Reload the page</button>
        {:else}
          <button type="button" class="button" onclick={() => ([loading, retried] = [start(), true])}>Try again</button>
        {/if}
      </ProblemBox>
    </div>
  {/await}
{:else}
  <p class="note">Splashdeck must be back to load {what}.</p>
{/if}

<style>
  p,
  div {
    padding: 0.75rem;
  }
  /* A quick load shows nothing. */
  p {
    animation: wait 0.4s step-end;
  }
  @keyframes wait {
    from {
      position: absolute;
      visibility: hidden;
    }
  }
</style>
