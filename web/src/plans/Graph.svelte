<!-- @component A plan's tasks and what each waits for, live. One stop for Tab, within which the arrow keys move. -->
<script lang="ts">
  import type { WorkPlan } from "../lib/api/types";
  import { HERE } from "../lib/state/host";
  import StatusMark from "../ui/StatusMark.svelte";
  import Ticked from "../ui/Ticked.svelte";
  import Visible from "../ui/Visible.svelte";
  import { BOX_HEIGHT, layOut, neighbour, pathOf, type Box } from "./layout";
  import { partsOf } from "./parts";

  let { plan }: { plan: WorkPlan } = $props();
  const parts = $derived(partsOf(plan));
  // The layout counts in sixteenths of a rem, so that it grows with the user's text size.
  const scale = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
  const rem = (units: number) => `${units / 16}rem`;
  let pixels = $state(0);
  const width = $derived(Math.max(pixels / scale, 200));
  // As text, which stays equal while only the states change.
  const shape = $derived(JSON.stringify([...parts.values()].map(({ id, depends_on }) => ({ id, depends_on }))));
  const { boxes, edges, wrapped, boxWidth, height } = $derived(layOut(JSON.parse(shape), width));
  let list: HTMLElement;
  let visited = $state("");
  let pointed = $state("");
  const stop = $derived(parts.has(visited) ? visited : boxes[0]?.id);
  const touches = ({ from, to }: { from: string; to: string }) => from === pointed || to === pointed;
  const failed = $derived([...parts.values()].filter(({ state }) => state === "failed" || state === "suspect"));

  function onkeydown(event: KeyboardEvent, box: Box) {
    const next = !(event.altKey || event.ctrlKey || event.metaKey) && neighbour(boxes, box, event.key);
    if (!next) return;
    event.preventDefault();
    list.querySelectorAll("a")[boxes.indexOf(next)]?.focus();
  }
</script>

{#if failed.length}
  <ul class="frame ruled plain-list trouble" aria-label="Tasks that stopped">
    {#each failed as { id, title, status, text, href } (id)}
      <li class="verbatim">
        <StatusMark {status} /> <a href={HERE + href}><Visible text={title} oneLine /></a>
        <Ticked {text} />
      </li>
    {/each}
  </ul>
{/if}
<div class="graph" bind:clientWidth={pixels} style:height={rem(height)}>
  <svg viewBox="0 0 {width} {height}" style:width={rem(width)} aria-hidden="true">
    {#each wrapped as [top, bottom] (top)}<rect y={top - 8} {width} height={bottom - top + 16} rx="10" />{/each}
    {#each edges as edge (JSON.stringify([edge.from, edge.to]))}
      <path d={pathOf(edge)} class={{ cut: parts.get(edge.to)?.state === "skipped" }} />
    {/each}
    {#each edges.filter(touches) as edge, index (index)}<path d={pathOf(edge)} class="lit" />{/each}
  </svg>
  <ol class="plain-list" aria-label="Tasks of the plan" bind:this={list}>
    {#each boxes as box (box.id)}
      {const part = $derived(parts.get(box.id))}
      {#if part}
        <li style:left={rem(box.x)} style:top={rem(box.y)} style:width={rem(boxWidth)} style:height={rem(BOX_HEIGHT)}>
          <a
            href={HERE + part.href}
            class={part.state}
            data-tone={part.status.tone}
            tabindex={box.id === stop ? 0 : -1}
            title={[part.title, part.text].filter(Boolean).join("\n")}
            onkeydown={(event) => onkeydown(event, box)}
            onfocus={() => (visited = pointed = box.id)}
            onblur={() => (pointed = "")}
            onpointerenter={() => (pointed = box.id)}
            onpointerleave={() => (pointed = "")}
          >
            <strong class="clamp"><Visible text={part.title} oneLine /></strong>
            <span class="row note">
              <span class="row toned state">
                <part.status.icon class={part.status.tone === "busy" ? "spin" : ""} />{part.status.label}
              </span>
              {#if part.title !== part.id}<code class="truncate"><Visible text={part.id} oneLine /></code>{/if}
            </span>
            <span class="note truncate"><Ticked text={part.text} /></span>
            <span class="unseen">
              {part.depends_on.length ? `Depends on ${part.depends_on.join(", ")}.` : "Depends on no other task."}
            </span>
          </a>
        </li>
      {/if}
    {/each}
  </ol>
</div>

<style>
  .trouble {
    margin-bottom: 1.25rem;
    li {
      padding: 0.5rem 0.75rem;
      white-space: normal;
    }
    a {
      margin-inline: 0.25rem;
      font-weight: 550;
    }
  }
  .graph {
    position: relative;
    overflow-x: clip;
  }
  svg,
  ol li {
    position: absolute;
  }
  svg {
    overflow: visible;
  }
  rect {
    fill: var(--hover);
  }
  path {
    fill: none;
    stroke: color-mix(in srgb, var(--ink-faint) 70%, var(--page));
    stroke-width: 1.25;
    stroke-linecap: round;
    stroke-linejoin: round;
    &.cut {
      stroke-dasharray: 3 4;
    }
    &.lit {
      stroke: var(--accent);
      stroke-width: 2.25;
    }
  }
  ol a {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: center;
    height: 100%;
    padding-inline: 0.75rem;
    border: 1px solid var(--tone-line);
    border-radius: var(--radius-large);
    background: var(--tone-wash);
    box-shadow: var(--shadow);
    color: inherit;
    outline-offset: -2px;
    text-decoration: none;
    &[data-tone="plain"] {
      background: var(--raised);
    }
    &.skipped {
      border-style: dashed;
      box-shadow: none;
    }
    &:hover {
      border-color: var(--tone);
    }
  }
  strong {
    margin-bottom: 0.125rem;
    -webkit-line-clamp: 2;
    line-clamp: 2;
    font-weight: 550;
    line-height: 1.3;
    overflow-wrap: anywhere;
  }
  .row.note {
    justify-content: space-between;
  }
  .state {
    flex: none;
    gap: 0.3125rem;
    font-weight: 500;
    :global(.lucide) {
      width: 13px;
      height: 13px;
    }
  }
  code {
    font-size: 0.6875rem;
  }
</style>
