<!-- @component All that a view chooses: repositories, words, tab, state and inbox filter. -->
<script lang="ts">
  import Search from "@lucide/svelte/icons/search";
  import Sliders from "@lucide/svelte/icons/sliders-horizontal";
  import { untrack } from "svelte";
  import type { InboxView, SearchFields } from "../lib/api/types";
  import { isComposing } from "../lib/keys/composition";
  import { view } from "../lib/state/view.svelte";
  import Act from "../ui/Act.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Segmented from "../ui/Segmented.svelte";
  import Tabs from "../ui/Tabs.svelte";
  import { account } from "./account.svelte";
  import { hasItems } from "./listing";
  import ScopeBar from "./ScopeBar.svelte";
  import { search } from "./search.svelte";
  import { triage } from "./triage.svelte";

  const TABS = [
    { id: "all", label: "All", title: "Issues and pull requests" },
    { id: "issues", label: "Issues" },
    { id: "pulls", label: "Pull requests" },
    { id: "branches", label: "Branches" },
    { id: "activity", label: "Activity" },
  ] as const;
  const SHOWS = [
    { value: "all", label: "Inbox", title: "All but the snoozed" },
    { value: "needs_me", label: "Needs me", title: "Your reviews, assignments, and pull requests that are stuck" },
    { value: "unread", label: "Unread" },
    { value: "snoozed", label: "Snoozed" },
  ] as const;
  const SOURCES = [
    { value: "loaded", label: "Loaded", title: "Filter what is loaded" },
    { value: "search", label: "Search", title: "Search all issues and pull requests of these repositories" },
  ] as const;
  const FIELDS = { author: "Author", assignee: "Assignee", label: "Label" } as const;
  const REVIEWS = {
    requested_from_me: "Requested from me",
    required: "Review required",
    approved: "Approved",
    changes_requested: "Changes requested",
    none: "No review",
  };

  let { onleave }: { onleave: () => void } = $props();
  let field: HTMLInputElement;
  let unfolded = $state(false);
  let wanted = $state(false);
  const { tab, state: status, show, search: fields } = $derived(account.view);
  const items = $derived(hasItems(tab));
  const folded = $derived(view.narrow.current && !unfolded);
  /** How many of the controls that fold away are narrowing the list. */
  const narrowing = $derived.by(() => {
    const sought = triage.searching ? [fields.author, fields.assignee, fields.label, fields.review] : [];
    return [...Object.values(account.scope), items && status !== "open", ...sought].filter(Boolean).length;
  });
  const figure = (number: number) => (number ? number.toLocaleString("en") : "");

  export const focus = () => (field.focus(), field.select());
  export const find = () => (account.change({ source: "search" }), (wanted = true));

  // A search is of the whole scope, so it waits for the catalogue.
  $effect(() => {
    if (!wanted || account.listing) return;
    wanted = false;
    void untrack(() => search.run());
  });

  const fill = (change: Partial<SearchFields>) => account.change({ search: { ...fields, ...change } });

  function turn(tab: InboxView["tab"]) {
    const others = { source: "loaded", show: show === "needs_me" ? "all" : show } as const;
    account.change({ tab, ...(hasItems(tab) ? {} : others) });
  }

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    if (event.key === "Enter" && triage.searching) find();
    else if (event.target === field && ["Enter", "ArrowDown"].includes(event.key)) onleave();
    else return;
    event.preventDefault();
  }
</script>

<div class="stack filters">
  <div class="row wrap" role="search">
    {#if !folded}<div class="row wrap scope"><ScopeBar /></div>{/if}
    <label class="row field query">
      <Search class="faint" />
      <input
        class="grow"
        type="search"
        aria-label={triage.searching ? "Words to search for" : "Filter the loaded rows"}
        placeholder={triage.searching ? "Words, taken literally" : "Filter by title, repository, label or @person"}
        autocomplete="off"
        autocapitalize="off"
        spellcheck="false"
        bind:this={field}
        bind:value={() => fields.text, (text) => fill({ text })}
        {onkeydown}
      />
    </label>
    <button class="button narrow-only" aria-expanded={unfolded} onclick={() => (unfolded = !unfolded)}>
      <Sliders /> Filters{#if narrowing}<span class="badge" data-tone="busy">{narrowing}</span>{/if}
    </button>
    {#if items && !folded}
      <select class="field" aria-label="State" bind:value={() => status, (state) => account.change({ state })}>
        <option value="open">Open</option>
        <option value="closed">Closed</option>
        <option value="all">Any state</option>
      </select>
      <Segmented
        label="Source"
        options={SOURCES}
        bind:value={() => account.view.source, (source) => account.change({ source })}
      />
    {/if}
  </div>
  {#if triage.searching}
    <div class="row wrap">
      {#if !folded}
        {#each Object.keys(FIELDS) as (keyof typeof FIELDS)[] as name (name)}
          <input
            class="field part"
            aria-label={FIELDS[name]}
            placeholder={name === "label" ? "Label" : `${FIELDS[name]}, or @me`}
            autocomplete="off"
            autocapitalize="off"
            spellcheck="false"
            bind:value={() => fields[name], (value) => fill({ [name]: value })}
            {onkeydown}
          />
        {/each}
        <select class="field part" aria-label="Review" bind:value={() => fields.review, (review) => fill({ review })}>
          <option value="">Any review</option>
          {#each Object.entries(REVIEWS) as [value, label] (value)}<option {value}>{label}</option>{/each}
        </select>
      {/if}
      <Act primary={!search.asked || search.outdated} off={wanted || !account.scoped.length} onclick={find}>
        Search GitHub
      </Act>
    </div>
    <ProblemBox problem={search.planning.problem} />
  {/if}
  <div class="row wrap last">
    <Tabs
      label="Kinds"
      tabs={TABS.map((each) => ({ ...each, count: figure(triage.countOfTab(each.id)) }))}
      selected={tab}
      controls="github-rows"
      onselect={turn}
    />
    <Segmented
      label="Show"
      options={SHOWS.map((each) => ({
        ...each,
        label: `${each.label} ${each.value === "all" ? "" : figure(triage.countOfShown(each.value))}`,
        disabled: each.value === "needs_me" && !items,
      }))}
      bind:value={() => show, (show) => account.change({ show })}
    />
  </div>
</div>

<style>
  .filters {
    flex: none;
    padding: 0.625rem 0.75rem 0.5rem;
    border-bottom: var(--border);
  }
  .last {
    justify-content: space-between;
  }
  .field {
    width: auto;
    min-height: var(--control-height);
    padding-block: 0;
  }
  select.field {
    padding-inline: 0.375rem;
  }
  .part {
    flex: 1 1 8rem;
    min-width: 0;
  }
  .query {
    flex: 1 1 11rem;
    &:focus-within {
      outline: 2px solid var(--accent);
      outline-offset: -1px;
    }
    input {
      width: 0;
      padding: 0;
      border: 0;
      outline: 0;
      background: none;
      text-overflow: ellipsis;
    }
  }
  @media (width < 48rem) {
    .scope {
      order: 1;
    }
  }
</style>
