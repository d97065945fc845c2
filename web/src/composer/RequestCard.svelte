<!-- @component The frame of whatever the agent waits on. It tells a number that answers from one that is typed. -->
<script lang="ts">
  import ArrowDown from "@lucide/svelte/icons/arrow-down";
  import type { Component, Snippet } from "svelte";
  import type { Problem } from "../lib/api/types";
  import type { Tone } from "../lib/status";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import { isTextField } from "./keys";

  interface Props {
    label: string;
    title: string;
    icon: Component;
    tone: Tone;
    /** How many more requests wait. */
    others: number;
    problem: Problem | null;
    onnumber: (number: number) => void;
    children: Snippet;
    buttons: Snippet;
  }

  /** A key that comes sooner was meant for what was there before. */
  const UNREAD_MS = 400;
  /** A digit that follows a letter this soon is part of a text, typed where there is no field for it. */
  const TYPING_MS = 1000;

  let { label, title, icon: Icon, tone, others, problem, onnumber, children, buttons }: Props = $props();
  let body: HTMLElement;
  let armed = $state(false);
  let cut = $state(false);
  let typedAt = -Infinity;

  $effect(() => {
    const timer = setTimeout(() => (armed = true), UNREAD_MS);
    return () => clearTimeout(timer);
  });

  export function focus() {
    body.focus();
  }

  /** Whether the user can have read it. */
  export function isSeen(): boolean {
    return armed && body.checkVisibility() && !body.closest("[inert]") && !document.querySelector("dialog[open]");
  }

  /** A phone shows no scroll bar, and the rest of a command must not go unnoticed. */
  function watchEnd(end: HTMLElement) {
    const observer = new IntersectionObserver((seen) => (cut = !seen.at(-1)?.isIntersecting), {
      root: end.parentElement,
      rootMargin: "8px",
    });
    observer.observe(end);
    return () => observer.disconnect();
  }

  function onkeydown(event: KeyboardEvent) {
    const { key, target, timeStamp } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || isTextField(target)) return;
    if (/^\p{L}$/u.test(key)) typedAt = timeStamp;
    if (!/^[1-9]$/.test(key) || event.repeat || timeStamp - typedAt < TYPING_MS || !isSeen()) return;
    event.preventDefault();
    onnumber(Number(key));
  }
</script>

<svelte:window {onkeydown} />

<section aria-label={label} data-tone={tone} data-armed={armed}>
  <header class="row">
    <span class="row toned"><Icon /></span>
    <h2 class="grow" aria-live="polite">{title}</h2>
    {#if others}<span class="note">{others} more waiting</span>{/if}
  </header>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div bind:this={body} class="stack body" tabindex="0">
    {@render children()}
    <div class="end" {@attach watchEnd}></div>
  </div>
  <footer class={["stack", { cut }]}>
    {#if cut}<span class="badge more"><ArrowDown /> More below</span>{/if}
    <ProblemBox {problem} />
    <div class="row buttons">{@render buttons()}</div>
  </footer>
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    min-height: 0;
    max-height: 62dvh;
    border: 1px solid var(--tone-line);
    border-radius: var(--radius-large);
    background: var(--tone-wash);
    box-shadow: var(--shadow);
    &:has(.body:focus-visible) {
      border-color: var(--tone);
      box-shadow: 0 0 0 3px color-mix(in srgb, var(--tone) 18%, transparent);
    }
    :global(kbd) {
      flex: none;
      background: color-mix(in srgb, currentColor 12%, transparent);
    }
  }
  header,
  footer {
    flex: none;
    padding: 0.5rem 0.75rem 0.625rem;
  }
  header {
    padding-block: 0.625rem 0.25rem;
  }
  .body {
    grid-auto-rows: max-content;
    overflow-y: auto;
    padding: 0.125rem 0.75rem;
    outline: 0;
    scroll-padding: 2rem;
    scrollbar-color: var(--ink-faint) transparent;
  }
  .end {
    margin-top: -0.5rem;
  }
  .cut {
    position: relative;
    box-shadow: 0 -1px var(--tone-line);
  }
  .more {
    position: absolute;
    right: 1.25rem;
    bottom: calc(100% + 0.375rem);
    pointer-events: none;
  }
  .buttons {
    flex-wrap: wrap;
    gap: 0.375rem;
  }
</style>
