<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import type { ComponentProps } from "svelte";
  import type { ProviderReport, Providers } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { Latest } from "../lib/state/latest.svelte";
  import Part from "../settings/Part.svelte";
  import Act from "../ui/Act.svelte";
  import Dialog from "../ui/Dialog.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import ProviderGuide from "./ProviderGuide.svelte";

  const found = new Latest<Providers>();
  let guide = $state.raw<Pick<ComponentProps<typeof ProviderGuide>, "from">>();
  let removing = $state.raw<{ provider: ProviderReport; action: Action }>();

  const model = $derived(found.value?.model);
  const isChosen = ({ id }: ProviderReport) => model?.startsWith(`${id}:`) ?? false;
  const shown = $derived(found.value?.providers.filter((one) => one.added || one.key === "variable" || isChosen(one)));

  const load = () => found.load(deck.call("providers/list", {}));
  $effect(() => {
    if (deck.online) void load();
  });

  function close() {
    [guide, removing] = [undefined, undefined];
    void load();
  }

  function open(provider: ProviderReport, step: "access" | "model") {
    guide = { from: { provider, step: provider.problem ? "address" : provider.key === "missing" ? "access" : step } };
  }
</script>

<Part title="Providers" lead="Where the built-in agent gets its model. Keys stay in variables or in the keyring.">
  {#snippet aside()}
    <Act primary={!model} onclick={() => (guide = {})}><Plus /> Add a provider</Act>
  {/snippet}
  <ProblemBox problem={found.problem}><Act onclick={load}>Try again</Act></ProblemBox>
  {#if found.value}
    <p class="verbatim">
      {#if model}New sessions start with <code>{model}</code>.{:else}It has no model yet.{/if}
    </p>
  {/if}
  {#if shown?.length}
    <ul class="plain-list frame ruled">
      {#each shown as one (one.id)}
        <li class="stack" aria-label={one.name}>
          <div class="row wrap">
            <strong>{one.name}</strong>
            <span class="badge" data-tone={one.key === "missing" ? "warn" : "plain"}>{one.standing}</span>
            <span class="row acts">
              <Act onclick={() => open(one, "model")}>Model…</Act>
              <Act onclick={() => open(one, "access")}>{one.takes_key ? "Key…" : "Sign in…"}</Act>
              {#if one.added || isChosen(one)}
                <Act onclick={() => (removing = { provider: one, action: new Action() })}>Remove…</Act>
              {/if}
            </span>
          </div>
          <code class="faint verbatim">{one.base_url}</code>
          {#if one.caution}<p class="note toned" data-tone="warn">{one.caution}</p>{/if}
          <ProblemBox problem={one.problem} live={false} />
        </li>
      {/each}
    </ul>
  {/if}
</Part>

{#if guide}<ProviderGuide {...guide} onclose={close} />{/if}
{#if removing}
  {const { provider, action } = $derived(removing)}
  <Dialog
    title="Remove {provider.name}?"
    verb="Remove"
    grave
    {action}
    onsubmit={() => deck.call("providers/remove", { id: provider.id }).then(close)}
    onclose={close}
  >
    <p>
      It leaves config.toml, and its key leaves the keyring. The key stays valid until you revoke it with the provider.
      {isChosen(provider) ? "The built-in agent then has no model." : ""}
    </p>
  </Dialog>
{/if}

<style>
  li {
    gap: 0.25rem;
    padding: 0.625rem 0.75rem;
  }
  strong {
    font-weight: 550;
    overflow-wrap: anywhere;
  }
  .acts {
    margin-left: auto;
  }
</style>
