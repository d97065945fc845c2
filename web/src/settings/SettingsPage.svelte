<script lang="ts">
  import { HERE } from "../lib/state/host";
  import { SETTINGS, type Section } from "../lib/state/routes";
  import { theme, THEMES } from "../lib/state/theme.svelte";
  import DrawerButton from "../shell/DrawerButton.svelte";
  import Lazy from "../ui/Lazy.svelte";
  import Segmented from "../ui/Segmented.svelte";
  import AgentSettings from "./AgentSettings.svelte";
  import NotificationSettings from "./NotificationSettings.svelte";
  import Part from "./Part.svelte";
  import ShortcutSettings from "./ShortcutSettings.svelte";

  let { section }: { section: Section } = $props();
</script>

<header class="row bar">
  <DrawerButton everywhere={!["agents", "providers", "storage"].includes(section)} />
  <h1>Settings</h1>
  <nav class="row" aria-label="Settings">
    {#each Object.entries(SETTINGS) as [id, name] (id)}
      <a class="button quiet" href="{HERE}/settings/{id}" aria-current={id === section ? "page" : undefined}>{name}</a>
    {/each}
  </nav>
</header>
{#key section}
  <div class="page">
    <div class="column stack">
      {#if section === "theme"}
        <Part title="Theme" lead="For this browser. Until you choose, `theme` in config.toml decides.">
          <Segmented label="Theme" options={THEMES} value={theme.current} onchange={(value) => theme.choose(value)} />
        </Part>
      {:else if section === "shortcuts"}
        <ShortcutSettings />
      {:else if section === "notifications"}
        <NotificationSettings />
      {:else if section === "providers"}
        <Lazy load={() => import("../providers/ProviderSettings.svelte")} what="the providers" />
      {:else if section === "storage"}
        <Lazy load={() => import("../archive/StorageSettings.svelte")} what="the storage settings" />
      {:else if section === "hosts"}
        <Lazy load={() => import("../hosts/HostSettings.svelte")} what="the hosts" />
      {:else}
        <AgentSettings />
      {/if}
    </div>
  </div>
{/key}

<style>
  header {
    border-bottom: var(--border);
    @media (width < 48rem) {
      flex-wrap: wrap;
      gap: 0 0.5rem;
      height: auto;
      padding-block: 0.375rem;
    }
  }
  h1 {
    margin-right: 0.5rem;
    font-size: var(--text-body);
  }
  nav {
    flex-wrap: wrap;
    gap: 0.125rem;
    @media (width < 48rem) {
      flex: 1 0 100%;
      gap: 0;
      margin-inline: -0.5rem;
      .button {
        padding-inline: 0.4375rem;
      }
    }
  }
  .page {
    @media (width >= 48rem) {
      scrollbar-gutter: stable;
    }
  }
  .column {
    gap: 2rem;
    padding-block: 1.5rem 3rem;
  }
</style>
