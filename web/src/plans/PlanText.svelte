<!-- @component A plan's JSON, with its first fault marked at its line. -->
<script lang="ts">
  import type { PlanFault } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";

  const QUIET_MS = 400;

  interface Props {
    text: string;
    readonly?: boolean;
    placeholder?: string;
  }

  let { text = $bindable(), readonly = false, placeholder }: Props = $props();
  let fault = $state.raw<PlanFault | null>(null);
  const id = $props.id();
  const lines = $derived(text.split("\n"));
  const before = $derived(
    fault?.line
      ? lines
          .slice(0, fault.line - 1)
          .map((line) => `${line}\n`)
          .join("")
      : null,
  );
  let field: HTMLTextAreaElement;
  let marked = $state<HTMLElement>();

  $effect(() => {
    if (readonly || !deck.online || !text.trim()) return void (fault = null);
    const timer = setTimeout(check, QUIET_MS);
    return () => clearTimeout(timer);
  });

  /** Text that cannot even be sent is refused, with the reason, when it is saved. */
  export async function check(): Promise<PlanFault | null> {
    const asked = text;
    const found = await deck.call("plans/check", { text }).catch(() => null);
    if (asked === text) fault = found;
    return found;
  }

  export function goToFault() {
    field.focus({ preventScroll: true });
    if (before !== null) field.setSelectionRange(before.length, before.length);
    marked?.scrollIntoView({ block: "center" });
  }
</script>

<div class="sheet">
  <!-- The same text behind the field gives it its height, and its mark. -->
  <div class="mono behind" aria-hidden="true">
    {#if before === null}{text + " "}{:else}{before}<mark data-tone="bad" bind:this={marked}>
        {lines[(fault?.line ?? 1) - 1] || " "}
      </mark>{lines.slice(fault?.line ?? 0).join("\n") + " "}{/if}
  </div>
  <textarea
    class="mono"
    aria-label="The plan as JSON"
    aria-invalid={fault !== null}
    aria-describedby={id}
    spellcheck="false"
    autocapitalize="off"
    {readonly}
    {placeholder}
    bind:this={field}
    bind:value={text}></textarea>
</div>
<div {id} hidden={!fault}>
  <ProblemBox problem={fault?.problem ?? null}>
    {#if fault?.line}<button type="button" class="button" onclick={goToFault}>Go to line {fault.line}</button>{/if}
  </ProblemBox>
</div>

<style>
  .sheet {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    min-height: 9rem;
    max-height: var(--sheet-height, 44dvh);
    overflow-y: auto;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    background: var(--raised);
    &:focus-within {
      outline: 2px solid var(--accent);
      outline-offset: -1px;
    }
    > * {
      grid-area: 1 / 1;
      padding: 0.5rem 0.75rem;
      font: var(--text-small) / 1.6 var(--mono);
      font-variant-ligatures: none;
      overflow-wrap: anywhere;
      white-space: pre-wrap;
    }
  }
  .behind,
  mark {
    color: transparent;
  }
  mark {
    display: block;
    margin-inline: -0.75rem;
    padding-inline: 0.75rem;
    background: var(--removed);
    box-shadow: inset 3px 0 var(--tone);
  }
  textarea {
    overflow: hidden;
    border: 0;
    outline: 0;
    background: none;
    resize: none;
  }
  @media (pointer: coarse) {
    .sheet > .behind {
      font-size: 1rem;
    }
  }
</style>
