<!-- @component The projects of a repository. One that no remote links can be linked by hand. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import { run } from "../lib/keys/offers.svelte";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { fromHome } from "../lib/text/format";
  import { keepFocus } from "../ui/focus";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import { account } from "./account.svelte";
  import Popover from "./Popover.svelte";

  let { repository }: { repository: string } = $props();
  const action = new Action();
  const links = $derived(account.linksOf(repository));
  const others = $derived(deck.listed.filter(({ id }) => !links.some(({ project }) => project === id)));

  function link(project: string, linked: boolean) {
    const { login } = account;
    if (!login) return;
    void action.run(
      async () => (account.links = await deck.call("github/link", { login, repository, project, linked })),
    );
  }
</script>

<div class="row links" role="group" aria-label="Linked projects" tabindex="-1" {@attach keepFocus}>
  {#each links as { project, how, remote }, index (index)}
    {const name = $derived(deck.projects.get(project)?.name)}
    <span class="row one">
      <a href="{HERE}/?project={project}">{name}</a>
      <span class="note">{how === "hand" ? "by hand" : how === "parent" ? "a fork" : remote}</span>
      {#if how === "hand"}
        <button class="button quiet icon" aria-label="Unlink {name}" onclick={() => link(project, false)}><X /></button>
      {/if}
    </span>
  {/each}
  {#if others.length}
    <Popover label="Projects to link" quiet>
      {#snippet button()}{links.length ? "Link another…" : "Link to a project…"}{/snippet}
      {#snippet children(close)}
        {#each others as { id, name, folder } (id)}
          <button class="button quiet project" onclick={() => (link(id, true), close())}>
            {name} <span class="note truncate">{fromHome(deck.home, folder)}</span>
          </button>
        {/each}
      {/snippet}
    </Popover>
  {:else if !links.length}
    <button class="link" onclick={() => run("project.add")}>Add a project to link…</button>
  {/if}
</div>
<ProblemBox problem={action.problem} />

<style>
  .links {
    flex-wrap: wrap;
    gap: 0 0.75rem;
    outline: 0;
    > :global(.opener) {
      --control-height: 1.5rem;
      margin-left: -0.5rem;
    }
  }
  .one {
    --control-height: 1.5rem;
    gap: 0.375rem;
  }
  .project {
    justify-content: start;
    width: 100%;
  }
</style>
