<!-- @component Shows a component whose code is fetched when it is first needed. -->
<script lang="ts" module>
  /** The parts that this page has loaded, by `what`. */
  const loaded: Record<string, boolean> = {};
</script>

<script lang="ts" generics="Given extends object">
  import { untrack, type Component, type Snippet } from "svelte";
  import { problem } from "../lib/api/problems";
  import { near } from "../lib/state/deck.svelte";
  import { modal as opened } from "./modal";
  import ProblemBox from "./ProblemBox.svelte";

  interface Props {
    /** Called once. To show another component, use another `Lazy`. */
    load: () => Promise<{ default: Component<Given> }>;
    props?: Given;
    /** What is being loaded, as in "the terminal". Parts are told apart by it. */
    what: string;
    /** It is a dialog. Keys that come before it must not reach the page behind. */
    modal?: boolean;
    /** Gives up waiting for a dialog that has no `onclose` among its props. */
    onclose?: () => void;
  }

  const CAUSES = "The connection was lost, or Splashdeck was updated since this page was opened.";

  let { load, props, what, modal = false, onclose }: Props = $props();
  // A browser may remember a failed import for as long as the page lives, so none is tried that is sure to fail.
  const hopeless = () => near.link.state === "offline" && !loaded[what];
  let loading = $state.raw(untrack(() => (hopeless() ? undefined : start())));
  let retried = $state(false);
  const oncancel = () => (onclose ?? (props as { onclose: () => void }).onclose)();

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

{#snippet waiting()}<p class="note">Loading {what}…</p>{/snippet}
{#snippet offline()}<p class="note">Splashdeck must be back to load {what}.</p>{/snippet}
{#snippet failure()}
  <div>
    <ProblemBox problem={problem(`Could not load ${what}.`, CAUSES)}>
      {#if retried}
        <button type="button" class="button" onclick={() => location.reload()}>Reload the page</button>
      {:else}
        <button type="button" class="button" onclick={() => ([loading, retried] = [start(), true])}>Try again</button>
      {/if}
    </ProblemBox>
  </div>
{/snippet}

{#snippet meanwhile(words: Snippet)}
  {#if modal}
    <dialog
      class={["modal", { passing: words === waiting }]}
      role="alertdialog"
      aria-label="Loading {what}"
      closedby="any"
      {oncancel}
      {@attach opened}
    >
      {@render words()}
    </dialog>
  {:else}
    {@render words()}
  {/if}
{/snippet}

{#if loading}
  {#await loading}
    {@render meanwhile(waiting)}
  {:then { default: Loaded }}
    <Loaded {...props as Given} />
  {:catch}
    {@render meanwhile(failure)}
  {/await}
{:else}
  {@render meanwhile(offline)}
{/if}

<style>
  dialog {
    width: 32rem;
    outline: 0;
  }

  p,
  div {
    padding: 0.75rem;
  }

  /* A quick load shows nothing. */
  p:not(dialog > *) {
    animation: wait 0.4s step-end;
  }

  .passing {
    animation: unseen 0.4s step-end;
  }

  @keyframes wait {
    from {
      position: absolute;
      visibility: hidden;
    }
  }

  /* What is not visible cannot take the focus. */
  @keyframes unseen {
    from {
      opacity: 0;
    }
  }
</style>
