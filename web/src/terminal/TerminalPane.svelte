<!-- @component A session's terminals. One screen shows whichever is chosen. -->
<script lang="ts">
  import { onMount, untrack } from "svelte";
  import { innerHeight } from "svelte/reactivity/window";
  import { run } from "../lib/keys/offers.svelte";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { Stored } from "../lib/state/stored.svelte";
  import { theme } from "../lib/state/theme.svelte";
  import Dialog from "../ui/Dialog.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Splitter from "../ui/Splitter.svelte";
  import type { DockState } from "./dock.svelte";
  import KeyBar from "./KeyBar.svelte";
  import { withControl } from "./keys";
  import { Screen } from "./screen";
  import TerminalTabs from "./TerminalTabs.svelte";
  import { Wire } from "./wire";

  let { dock }: { dock: DockState } = $props();

  const [LEAST_PIXELS, USUAL_PIXELS] = [120, 300];
  /** What the header and the composer need. */
  const LEFT_ABOVE_PIXELS = 240;

  const height = new Stored("terminal-height", USUAL_PIXELS);
  const most = $derived(Math.max(LEAST_PIXELS, (innerHeight.current ?? 0) - LEFT_ABOVE_PIXELS));
  const [action, ending] = [new Action(), new Action()];
  let host: HTMLElement;
  let tabs: TerminalTabs;
  let screen = $state.raw<Screen>();
  let control = $state(false);
  let asking = $state.raw<{ id: string; programs: string[] } | null>(null);

  const id = $derived(dock.current?.id);
  const code = $derived(dock.current?.exit_code ?? null);
  const wire = $derived(screen && new Wire(screen, { typed, refused: (problem) => (action.problem = problem) }));

  onMount(() => {
    const opening = Screen.open(host, () => tabs.focus()).then((opened) => (screen = opened));
    return () => void opening.then((opened) => opened.dispose());
  });

  $effect(() => {
    if (wire && id && deck.online) return untrack(() => wire.attach(id));
  });

  $effect(() => {
    if (screen) screen.xterm.options.disableStdin = !deck.online || code !== null;
  });

  $effect(() => {
    void theme.dark;
    screen?.recolour();
  });

  $effect(() => {
    if (screen && dock.adding) untrack(() => void add(screen as Screen));
  });

  $effect(() => {
    if (!screen || !dock.focusing || dock.adding || asking) return;
    screen.xterm.focus();
    dock.focusing = false;
  });

  $effect(() => {
    if (!id && !dock.adding && !action.problem) dock.hide();
  });

  // However it is hidden, the keyboard must not be left nowhere.
  onMount(() => () => {
    queueMicrotask(() => !dock.shown && document.activeElement === document.body && run("composer.focus"));
  });

  async function add({ size }: Screen) {
    await action.run(async () => dock.show((await deck.call("terminals/open", { session: dock.session, size })).id));
    dock.adding = false;
  }

  function close(id: string) {
    // Not as `action`, which would ignore a second request while a stubborn shell takes its time.
    const closing = new Action();
    void closing
      .run(async () => {
        const programs = await deck.call("terminals/close", { id });
        if (programs.length) asking = { id, programs };
      })
      .then(() => (action.problem = closing.problem));
  }

  async function end(id: string) {
    await deck.call("terminals/close", { id, force: true });
    asking = null;
    dock.focusing = true;
  }

  function typed(text: string): string {
    const sent = control ? withControl(text) : text;
    control = false;
    action.problem = null;
    return sent;
  }
</script>

<Splitter
  label="Terminal height"
  pane="below"
  bind:value={height.value}
  min={LEAST_PIXELS}
  max={most}
  initial={USUAL_PIXELS}
/>
<section aria-label="Terminal" style:height="{Math.min(height.value, most)}px">
  <TerminalTabs bind:this={tabs} {dock} onclose={close} />
  {#if action.problem}
    <div class="problem">
      <ProblemBox problem={action.problem}>
        <button class="button" onclick={() => (action.problem = null)}>Dismiss</button>
      </ProblemBox>
    </div>
  {/if}
  <div
    class={["screen", { empty: !id }]}
    id="terminal-screen"
    role="tabpanel"
    aria-label={dock.current?.title ?? "Terminal"}
  >
    <div bind:this={host}></div>
    {#if !deck.online}<p class="badge" data-tone="warn">Offline: keys are not sent</p>{/if}
  </div>
  {#if code !== null}
    <p class="note" role="status">
      The shell {code < 0 ? `was ended by signal ${-code}` : `exited with status ${code}`}.
    </p>
  {:else if screen}
    <KeyBar xterm={screen.xterm} bind:control />
  {/if}
</section>

{#if asking}
  {const { id, programs } = $derived(asking)}
  <Dialog
    title="Close this terminal?"
    verb="End and close"
    action={ending}
    onsubmit={() => end(id)}
    onclose={() => (asking = null)}
  >
    <p class="verbatim">It is still running <code>{programs.join(", ")}</code>, which will be ended.</p>
  </Dialog>
{/if}

<style>
  section {
    display: flex;
    flex: 0 1 auto;
    flex-direction: column;
    min-height: 7.5rem;
    border-top: var(--border);
    background: var(--page);
  }
  .problem {
    padding: 0.5rem 0.75rem 0;
  }
  .screen {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow: hidden;
    isolation: isolate;
    font-variant-ligatures: none;
    touch-action: pinch-zoom;
    &.empty {
      visibility: hidden;
    }
    > div {
      position: absolute;
      inset: 0.375rem 0 0.25rem 0.75rem;
    }
    :global(.xterm .xterm-viewport) {
      overflow: hidden;
      background: none;
    }
    :global(.scrollbar .slider) {
      border: 4px solid transparent;
      border-radius: 7px;
      background-clip: padding-box !important;
    }
    /* A finger's target must not be a row, which is replaced as it scrolls. */
    :global(.xterm-rows) {
      pointer-events: none;
    }
  }
  .badge {
    position: absolute;
    top: 0.5rem;
    right: 1rem;
  }
  .note {
    padding: 0.25rem 0.75rem;
    border-top: var(--border);
    background: var(--sunken);
  }
</style>
