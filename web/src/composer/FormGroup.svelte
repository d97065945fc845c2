<!-- @component One field of an agent's form. -->
<script lang="ts">
  import type { FormField } from "../lib/api/types";
  import Visible from "../ui/Visible.svelte";
  import { boundsOf, choicesOf, withChoice, type Filling, type Group } from "./forms";

  interface Props {
    group: Group;
    filling: Filling;
    /** Whether the form has no other. */
    alone?: boolean;
    /** Whether the number keys choose here. */
    numbered: boolean;
    onfill: (field: string, texts: string[]) => void;
    onfocusin: () => void;
  }

  const TYPES: Record<string, string> = { date: "date", "date-time": "datetime-local" };
  const KEYBOARDS: Record<string, "email" | "url"> = { email: "email", uri: "url" };

  let { group, filling, alone = false, numbered, onfill, onfocusin }: Props = $props();
  const id = $props.id();
  const { field, other } = $derived(group);
  const choices = $derived(choicesOf(field));
  const chosen = $derived(filling[field.id] ?? []);
  /** A field without a title is labelled with its id, which is worth showing only if nothing else tells of it. */
  const nameless = $derived(field.label === field.id && (alone || field.description !== ""));
  const remarks = $derived([field.required && "required", boundsOf(field)].filter(Boolean).join(", "));

  const textOf = ({ id }: FormField) => filling[id]?.[0] ?? "";
</script>

{#snippet key(index: number)}
  {#if numbered && index < 9}<kbd class="wide-only" aria-hidden="true">{index + 1}</kbd>{/if}
{/snippet}

<div
  class="stack group"
  role={choices.length ? "group" : undefined}
  aria-labelledby={choices.length ? `${id}-label` : undefined}
  data-group
  {onfocusin}
>
  <div>
    <div class="row">
      <span class={["label verbatim", { unseen: nameless }]} id="{id}-label"><Visible text={field.label} /></span>
      <span class="grow note">{remarks}</span>
      {#if choices.length && chosen.length && !field.required}
        <button class="link" type="button" aria-label="Clear {field.label}" onclick={() => onfill(field.id, [])}>
          Clear
        </button>
      {/if}
    </div>
    {#if field.description}<p class="verbatim" id="{id}-about"><Visible text={field.description} /></p>{/if}
  </div>
  {#if choices.length}
    <div class="frame">
      {#each choices as choice, index (index)}
        <label class="row choice">
          <input
            type={field.kind === "many" ? "checkbox" : "radio"}
            name={id}
            checked={chosen.includes(choice.id)}
            onchange={() => onfill(field.id, withChoice(field, chosen, choice.id))}
          />
          <span class="grow verbatim">
            <strong><Visible text={choice.label} /></strong>{#if choice.description}<small>
                <Visible text={choice.description} />
              </small>{/if}
          </span>
          {@render key(index)}
        </label>
      {/each}
      {#if other}
        <label class="row choice other">
          <strong class="verbatim">{other.label}</strong>
          <textarea
            autocomplete="off"
            class="grow"
            rows="1"
            placeholder={other.description}
            title={other.description}
            aria-label={other.label}
            bind:value={() => textOf(other), (text) => onfill(other.id, [text])}></textarea>
          {@render key(choices.length)}
        </label>
      {/if}
    </div>
  {:else}
    {const named = $derived({
      "aria-labelledby": `${id}-label`,
      "aria-describedby": field.description ? `${id}-about` : undefined,
      "aria-required": field.required,
    })}
    {#if field.kind === "text" && !field.format}
      <textarea
        autocomplete="off"
        class="field"
        rows="1"
        {...named}
        bind:value={() => textOf(field), (text) => onfill(field.id, [text])}></textarea>
    {:else}
      <input
        class="field short"
        type={TYPES[field.format ?? ""] ?? "text"}
        step={field.format === "date-time" ? 1 : undefined}
        inputmode={KEYBOARDS[field.format ?? ""]}
        autocomplete="off"
        {...named}
        bind:value={() => textOf(field), (text) => onfill(field.id, [text])}
      />
    {/if}
  {/if}
</div>

<style>
  .group {
    position: relative;
    gap: 0.3125rem;
  }
  .choice {
    align-items: start;
    gap: 0.625rem;
    padding: 0.4375rem 0.625rem;
    cursor: pointer;
    + .choice {
      border-top: var(--border);
    }
    &:hover {
      background: var(--hover);
    }
    &:has(:checked) {
      background: color-mix(in srgb, var(--accent) 9%, transparent);
    }
    &:has(:focus-visible) {
      border-radius: var(--radius);
      outline: 2px solid var(--accent);
      outline-offset: -2px;
    }
    input {
      flex: none;
      width: 0.875rem;
      height: 0.875rem;
      margin-top: 0.1875rem;
      outline: 0;
    }
  }
  kbd {
    margin-top: 0.125rem;
    color: var(--ink-soft);
  }
  strong {
    font-weight: 500;
  }
  small {
    display: block;
    color: var(--ink-soft);
    font-size: var(--text-small);
  }
  textarea {
    max-height: 8rem;
    field-sizing: content;
    resize: none;
  }
  .other {
    align-items: baseline;
    padding-left: 2.125rem;
    cursor: text;
    textarea {
      padding: 0;
      border: 0;
      outline: 0;
      background: none;
      &::placeholder {
        font-size: var(--text-small);
      }
    }
  }
  .short {
    max-width: 24rem;
  }
</style>
