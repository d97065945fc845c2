<!-- @component The record of an agent's question. While it is open, its form is in the dock. -->
<script lang="ts">
  import MessageQuestion from "@lucide/svelte/icons/message-circle-question-mark";
  import type { FormField, Question } from "../lib/api/types";
  import Visible from "../ui/Visible.svelte";

  const STATES = { pending: "Waiting for you", answered: "Answered", declined: "Declined", cancelled: "Not answered" };

  let { question }: { question: Question } = $props();
  const { text, url, fields, state } = $derived(question);
  // Until it is answered, a field's value is only its default.
  const answers = $derived(state === "answered" ? fields.filter(({ value }) => value !== null) : []);

  function answerOf({ value, choices }: FormField): string {
    if (typeof value === "boolean") return value ? "Yes" : "No";
    return [value]
      .flat()
      .map((one) => choices.find(({ id }) => id === one)?.label ?? one)
      .join(", ");
  }
</script>

<div class="stack frame">
  <p class="row asked">
    <span class="faint mark"><MessageQuestion /></span>
    <span class={["grow", state === "pending" ? "truncate" : "verbatim"]}>{text}</span>
    <span class="note toned" data-tone={state === "pending" ? "warn" : "plain"}>{STATES[state]}</span>
  </p>
  {#if url && state !== "pending"}<p class="mono faint verbatim more"><Visible text={url} oneLine /></p>{/if}
  {#if answers.length}
    <dl class="more">
      {#each answers as field (field.id)}
        <dt class="faint verbatim">{field.label === field.id && fields.length === 1 ? "Answer" : field.label}</dt>
        <dd class="verbatim">{answerOf(field)}</dd>
      {/each}
    </dl>
  {/if}
</div>

<style>
  .frame {
    gap: 0.25rem;
    padding: 0.5rem 0.75rem;
  }
  .asked {
    align-items: baseline;
  }
  .mark {
    display: flex;
    align-self: start;
    padding-top: 2px;
  }
  .more {
    padding-left: 1.4375rem;
  }
  dl {
    display: grid;
    grid-template-columns: fit-content(50%) 1fr;
    gap: 0.125rem 1rem;
  }
</style>
