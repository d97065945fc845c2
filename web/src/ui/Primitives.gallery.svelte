<script lang="ts">
  import { problem } from "../lib/api/problems";
  import { Action } from "../lib/state/action.svelte";
  import { THEMES, type Theme } from "../lib/state/theme.svelte";
  import { MARKS } from "../lib/status";
  import CopyButton from "./CopyButton.svelte";
  import Dialog from "./Dialog.svelte";
  import Lazy from "./Lazy.svelte";
  import Picker from "./Picker.svelte";
  import ProblemBox from "./ProblemBox.svelte";
  import Segmented from "./Segmented.svelte";
  import Splitter from "./Splitter.svelte";
  import StatusMark from "./StatusMark.svelte";
  import Tabs, { type Tab } from "./Tabs.svelte";
  import Visible from "./Visible.svelte";

  const FRUIT = ["apple", "apricot", "banana", "cherry"].map((label) => ({ id: label, label }));
  const action = new Action();
  let tabs = $state<Tab[]>([
    { id: "changes", label: "Changes", count: 3 },
    { id: "cart", label: "cart.py", closable: true },
    { id: "prices", label: "prices.py", closable: true },
  ]);
  let selected = $state("changes");
  let choice = $state<Theme>("system");
  let width = $state(160);
  let open = $state<"picker" | "dialog">();
  let picked = $state("nothing");
  let loads = 0;

  function close(id: string) {
    tabs = tabs.filter((tab) => tab.id !== id);
    if (selected === id) selected = "changes";
  }

  async function search(query: string) {
    await new Promise((resolve) => setTimeout(resolve, 200));
    return FRUIT.filter(({ label }) => label.includes(query));
  }

  const failOnce = () => (loads++ ? Promise.resolve({ default: Visible }) : Promise.reject(new Error("A sample")));
</script>

<h3>Buttons and fields</h3>
<div class="row wrap">
  <button class="button primary">Primary</button>
  <button class="button">Plain</button>
  <button class="button quiet">Quiet</button>
  <button class="button" disabled>Disabled</button>
  <button class="link">Link</button>
  <CopyButton text="splashdeck demo" label="Copy the sample" />
  <kbd>Ctrl+K</kbd>
</div>
<input class="field" aria-label="A field" placeholder="A field" />

<h3>States and problems</h3>
<div class="row wrap">
  {#each Object.entries(MARKS) as [id, status] (id)}<StatusMark {status} />{/each}
</div>
<ProblemBox problem={problem("Codex is not signed in.", "Run: codex login")} tone="warn" live={false} />
<p><Visible text="Hidden characters are spelled out: {String.fromCharCode(0x202e)}txt.exe" /></p>

<h3>Tabs and Segmented</h3>
<Tabs label="Sample tabs" {tabs} {selected} onselect={(id) => (selected = id)} onclose={close} />
<div class="row wrap">
  <Segmented label="With labels" options={THEMES} bind:value={choice} />
  <Segmented label="With icons alone" options={THEMES} bind:value={choice} iconOnly />
</div>

<h3>Splitter</h3>
<div class="frame panes">
  <p class="sized" style:width="{width}px">{width} px</p>
  <Splitter label="Resize the sample" pane="left" bind:value={width} min={80} max={280} initial={160} />
  <p class="grow">The rest</p>
</div>

<h3>Picker and Dialog</h3>
<div class="row wrap">
  <button class="button" onclick={() => (open = "picker")}>Open a picker</button>
  <button class="button" onclick={() => (open = "dialog")}>Open a dialog</button>
  <span class="faint">Picked: {picked}</span>
</div>
{#if open === "picker"}
  <Picker label="Pick a fruit" {search} onpick={({ label }) => (picked = label)} onclose={() => (open = undefined)} />
{:else if open === "dialog"}
  <Dialog
    title="A dialog"
    verb="Done"
    {action}
    onsubmit={async () => (open = undefined)}
    onclose={() => (open = undefined)}
  >
    <p>The focus goes back to the button when this closes.</p>
  </Dialog>
{/if}

<h3>Lazy, whose first try fails</h3>
<div class="frame"><Lazy load={failOnce} props={{ text: "Loaded at the second try." }} what="the sample" /></div>

<style>
  .panes {
    display: flex;
    p {
      padding: 1rem;
    }
  }
  .sized {
    border-right: var(--border);
    background: var(--well);
  }
</style>
