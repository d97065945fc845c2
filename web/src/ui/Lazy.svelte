<!-- @component Shows a component whose code is fetched when it is first needed. -->
<script lang="ts" generics="Given extends object">
  import { untrack, type Component } from "svelte";
  import { failed } from "../lib/api/problems";
  import ProblemBox from "./ProblemBox.svelte";

  interface Props {
    /** Called once. To show another component, use another `Lazy`. */
    load: () => Promise<{ default: Component<Given> }>;
    props?: Given;
    /** What is being loaded, as in "the terminal". */
    what: string;
  }

  let { load, props, what }: Props = $props();
  let loading = $state.raw(untrack(() => load()));
  let retried = $state(false);
  const { problem } = $derived(
    failed(`Could not load ${what}.`, "The connection was lost, or Splashdeck was updated since this page was opened."),
  );
</script>

{#await loading}
  <p class="note">Loading {what}…</p>
{:then { default: Loaded }}
  <Loaded {...props as Given} />
{:catch}
  <div>
    <ProblemBox {problem}>
      <!-- Some browsers remember a failed import for as long as the page lives. -->
      {#if retried}
        <button type="button" class="button" onclick={() => location.reload()}>Reload the page</button>
      {:else}
        <button type="button" class="button" onclick={() => ([loading, retried] = [load(), true])}>Try again</button>
      {/if}
    </ProblemBox>
  </div>
{/await}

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
