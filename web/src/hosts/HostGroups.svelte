<!-- @component The sidebar's projects, machine by machine. -->
<script lang="ts">
  import Laptop from "@lucide/svelte/icons/laptop";
  import Server from "@lucide/svelte/icons/server";
  import { onMount, type Snippet } from "svelte";
  import { HOST } from "../lib/state/host";
  import type { Shelf } from "../lib/state/shelf.svelte";
  import { machines } from "../shell/machines.svelte";
  import ProjectGroup from "../shell/ProjectGroup.svelte";
  import Ticked from "../ui/Ticked.svelte";
  import { hosts } from "./hosts.svelte";
  import { LINKS } from "./links";
  import Retry from "./Retry.svelte";

  /** `add` draws the button that adds a project to a host. */
  let { stop, add }: { stop: string | undefined; add: Snippet<[Shelf]> } = $props();
  let list: HTMLElement;

  // A step to another host loads a page, in which the sidebar must stand where it stood.
  const SCROLLED = "splashdeck.sidebar-scroll";
  onMount(() => list.parentElement?.scrollTo(0, Number(sessionStorage.getItem(SCROLLED))));
  const remember = () => sessionStorage.setItem(SCROLLED, String(list.parentElement?.scrollTop));
</script>

<svelte:window onpagehide={remember} />

<div class="machines" bind:this={list}>
  {#each hosts.outlines as outline (outline.shelf.host)}
    {const { host, base } = $derived(outline.shelf)}
    {const name = $derived(machines.nameOf(outline.shelf))}
    {const remote = $derived(hosts.named.get(host)?.remote)}
    <div class="stack machine" role="group" aria-label={name}>
      <a
        class="row heading"
        href="{base}/"
        aria-current={host === HOST || undefined}
        data-row="@{host}"
        title={remote?.target}
      >
        {#if host}<Server />{:else}<Laptop />{/if}
        <span class="grow truncate">{name}</span>
        {#if remote && remote.state !== "connected"}
          <span class="toned state" data-tone={LINKS[remote.state].tone}>{LINKS[remote.state].label}</span>
        {/if}
      </a>
      {#if remote?.problem}
        <div class="note cause">
          <p class="clamp" title={remote.problem.hint}><Ticked text={remote.problem.message} /></p>
          <Retry name={host} link />
        </div>
      {/if}
      {#each outline.groups as group (group.project.id)}
        <ProjectGroup {outline} {group} stop={host === HOST ? stop : undefined} />
      {/each}
      {#if !remote || remote.state === "connected"}{@render add(outline.shelf)}{/if}
    </div>
  {/each}
</div>

<style>
  .machine {
    gap: 0.25rem;
    padding-block: 0.25rem 0.5rem;
    border-top: var(--border);
  }
  .heading {
    gap: calc(var(--control-height) / 2 - 7.5px);
    min-height: var(--control-height);
    padding-inline: calc(var(--control-height) / 2 - 7.5px) 0.5rem;
    border-radius: var(--radius);
    color: var(--ink-soft);
    font-weight: 600;
    text-decoration: none;
    &:hover {
      background: var(--hover);
    }
    &[aria-current] {
      color: var(--accent);
    }
  }
  .state {
    flex: none;
    font-size: var(--text-small);
    font-weight: 500;
  }
  .cause {
    padding-inline: var(--control-height) 0.5rem;
    overflow-wrap: anywhere;
  }
</style>
