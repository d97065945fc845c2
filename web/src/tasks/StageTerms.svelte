<!-- @component A new task's least tier, its writer's model, and its acceptance facts. -->
<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import X from "@lucide/svelte/icons/x";
  import { tick } from "svelte";
  import type { Fact } from "../lib/api/types";
  import { keepFocus } from "../ui/focus";
  import type { Draft } from "./draft";

  const TIERS = {
    trivial: "As the work calls for",
    light: "At least light",
    substantial: "At least substantial",
    architectural: "Architectural",
  };

  let { draft, onchange }: { draft: Draft; onchange: (change: Partial<Draft>) => void } = $props();
  const { facts } = $derived(draft);
  let list: HTMLElement;

  const edit = (index: number, fact: Fact) => onchange({ facts: facts.with(index, fact) });

  async function add() {
    onchange({ facts: [...facts, { statement: "", command: "" }] });
    await tick();
    list.querySelector<HTMLElement>(".fact:last-of-type input")?.focus();
  }
</script>

<div class="pair">
  <label class="stack">
    <span class="label">Tier <span class="faint">· a higher one has more stages</span></span>
    <select class="field" bind:value={() => draft.tier, (tier) => onchange({ tier })}>
      {#each Object.entries(TIERS) as [tier, label] (tier)}<option value={tier}>{label}</option>{/each}
    </select>
  </label>
  <label class="stack">
    <span class="label">Model</span>
    <input
      class="field"
      placeholder="The usual one"
      spellcheck="false"
      autocapitalize="off"
      bind:value={() => draft.model, (model) => onchange({ model })}
    />
  </label>
</div>
<fieldset class="stack" bind:this={list} {@attach keepFocus}>
  <legend class="label">Acceptance facts <span class="faint">· what is true once it is done</span></legend>
  {#each facts as fact, index (index)}
    <div class="row fact">
      <div class="pair grow">
        <input
          class="field"
          aria-label="Fact {index + 1}"
          placeholder="What holds"
          bind:value={() => fact.statement, (statement) => edit(index, { ...fact, statement })}
        />
        <input
          class="field mono"
          aria-label="Command that proves fact {index + 1}"
          placeholder="A command that proves it"
          spellcheck="false"
          autocapitalize="off"
          bind:value={() => fact.command, (command) => edit(index, { ...fact, command })}
        />
      </div>
      <button
        type="button"
        class="button quiet icon"
        aria-label="Remove fact {index + 1}"
        onclick={() => onchange({ facts: facts.toSpliced(index, 1) })}
      >
        <X />
      </button>
    </div>
  {/each}
  <button type="button" class="button add" data-main onclick={add}><Plus /> Add a fact</button>
</fieldset>

<style>
  .pair {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(13rem, 1fr));
    gap: 0.5rem;
  }
  label {
    gap: 0.25rem;
  }
  legend.label {
    margin-bottom: 0.25rem;
  }
  .add {
    justify-self: start;
  }
</style>
