<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import X from "@lucide/svelte/icons/x";
  import { tick } from "svelte";
  import type { AgentReport } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Part from "./Part.svelte";

  /** `place` is where it stood in what the daemon showed. */
  type Word = { text: string; place?: number };

  let { agent, onsaved }: { agent: AgentReport; onsaved: (report: AgentReport) => void } = $props();
  const saving = new Action();
  let form: HTMLFormElement;
  let draft = $state<{ seen: string[]; words: Word[] }>();
  let saved = $state(false);
  const words = $derived(draft?.words ?? agent.arguments.map((text, place): Word => ({ text, place })));
  const isUsual = $derived(JSON.stringify(words.map(({ text }) => text)) === JSON.stringify(agent.usual_arguments));

  function edit(next: Word[]) {
    draft = { seen: draft?.seen ?? agent.arguments, words: next };
    saved = false;
  }

  /** The last stop is the button that adds one. */
  async function focus(index: number) {
    await tick();
    const stops = form.querySelectorAll<HTMLElement>("input, .add");
    stops[Math.min(index, stops.length - 1)]?.focus();
  }

  function rearrange(next: Word[], index: number) {
    edit(next);
    void focus(index);
  }

  function discard() {
    [draft, saving.problem] = [undefined, null];
    void focus(Infinity);
  }

  function save(event: SubmitEvent) {
    event.preventDefault();
    if (!draft) return;
    const { seen } = draft;
    // One that is as it was shown goes back as its place, since it may be a mask.
    const given = words.map(({ text, place = -1 }) => (text === seen[place] ? place : text.trim()));
    void saving.run(async () => {
      onsaved(
        await deck.call("agents/set_arguments", { id: agent.id, seen, arguments: given.filter((word) => word !== "") }),
      );
      saved = true;
      discard();
    });
  }
</script>

<Part
  title="Launch arguments"
  lead="One in each field, passed as it is typed: no shell reads it. They are saved in config.toml."
>
  <form class="stack" bind:this={form} onsubmit={save}>
    {#each words as word, index (index)}
      <div class="row">
        <input
          class="field mono"
          aria-label="Argument {index + 1}"
          autocomplete="off"
          autocapitalize="off"
          spellcheck="false"
          value={word.text}
          oninput={({ currentTarget }) => edit(words.with(index, { ...word, text: currentTarget.value }))}
        />
        <button
          type="button"
          class="button quiet icon"
          aria-label="Remove argument {index + 1}"
          onclick={() => rearrange(words.toSpliced(index, 1), index)}
        >
          <X />
        </button>
      </div>
      {#if /^\s*-[\w-]+ +\S/.test(word.text)}
        <p class="note toned" data-tone="warn">
          This is passed as one argument. An option's value needs its own field.
        </p>
      {/if}
    {/each}
    <div class="row wrap">
      <button type="button" class="button add" onclick={() => rearrange([...words, { text: "" }], words.length)}>
        <Plus /> Add an argument
      </button>
      {#if agent.usual_arguments && !isUsual}
        {const usual = $derived(agent.usual_arguments.map((text) => ({ text })))}
        <button type="button" class="button quiet" onclick={() => rearrange(usual, 0)}>Use the defaults</button>
      {/if}
      <span class="grow faint" role="status">{saved ? "Saved. They apply when the agent next starts." : ""}</span>
      {#if draft}
        <button type="button" class="button quiet" onclick={discard}>Discard</button>
        <button class="button primary" disabled={!deck.online}>Save</button>
      {/if}
    </div>
    <ProblemBox problem={saving.problem} />
  </form>
</Part>

<style>
  .grow:not(:empty) {
    min-width: fit-content;
  }
</style>
