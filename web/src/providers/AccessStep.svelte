<!-- @component Gives a provider its key, or signs in to it. -->
<script lang="ts">
  import ExternalLink from "@lucide/svelte/icons/external-link";
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import { onDestroy, untrack } from "svelte";
  import { stopOn } from "../lib/api/hints";
  import { failed } from "../lib/api/problems";
  import type { ProviderReport, SignInStep } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { HOST } from "../lib/state/host";
  import { webAddress } from "../lib/text/addresses";
  import ChoiceRow from "../shell/ChoiceRow.svelte";
  import CopyButton from "../ui/CopyButton.svelte";

  const WAYS = {
    browser: ["Sign in with a browser", "On the machine that runs Splashdeck"],
    code: ["Sign in with a code", "From any device"],
    key: ["Paste a key", "Kept in the keyring"],
    variable: ["Name a variable that holds one", ""],
  } as const;
  type Way = keyof typeof WAYS;

  let { provider, onchange }: { provider: ProviderReport; onchange: () => void } = $props();
  const ways = $derived<Way[]>([...provider.sign_in, ...(provider.takes_key ? (["key", "variable"] as const) : [])]);
  let way = $state(untrack(() => ways[0]));
  let secret = $state("");
  let variable = $state(untrack(() => provider.key_variable));
  let signIn = $state.raw<SignInStep>();

  onDestroy(cancel);

  function cancel() {
    [signIn, secret] = [undefined, ""];
    deck.call("providers/cancel_sign_in", {}).catch(() => {});
  }

  function choose(other: Way) {
    cancel();
    way = other;
    onchange();
  }

  export async function submit(): Promise<ProviderReport> {
    const { id } = provider;
    if (way === "key") return deck.call("providers/save_key", { id, key: secret });
    if (way === "variable") {
      const report = await deck.call("providers/add", { id, key_env: variable });
      if (report.key === "variable") return report;
      const hint = "Run `splashdeck stop`, and start again from a shell that has it.";
      throw failed(`${variable} is not set ${HOST ? `on ${HOST}` : "here"}.`, stopOn(hint, HOST));
    }
    if (!signIn?.pastes) {
      signIn = await deck.call("providers/begin_sign_in", { id, way: way === "browser" ? way : "code" });
      if (signIn.pastes) {
        // The button is needed again, for the code.
        onchange();
        return provider;
      }
    }
    const mine = signIn;
    try {
      return await deck.call("providers/finish_sign_in", { pasted: secret });
    } finally {
      if (signIn === mine) [signIn, secret] = [undefined, ""];
    }
  }

  const focus = (element: HTMLElement) => element.focus();
</script>

{#snippet secretField(label: string)}
  <label class="stack">
    <span class="label">{label}</span>
    <input
      class="field mono"
      type="password"
      required
      autocomplete="off"
      bind:value={secret}
      {@attach way === ways[0] && focus}
    />
  </label>
{/snippet}

<div class="frame" role="radiogroup" aria-label="Access">
  {#each ways as one (one)}
    <ChoiceRow
      group="way"
      label={WAYS[one][0]}
      aside={WAYS[one][1]}
      checked={way === one}
      onchange={() => choose(one)}
    />
  {/each}
</div>
{#if signIn}
  {#if signIn.user_code}
    <p class="row">
      Enter or confirm the code <code class="code">{signIn.user_code}</code>
      <CopyButton text={signIn.user_code} label="Copy the code" />
    </p>
  {/if}
  <div class="row open">
    <a class="button primary" href={webAddress(signIn.url)} target="_blank" rel="noreferrer" {@attach focus}>
      <ExternalLink /> Open {URL.parse(signIn.url)?.host}
    </a>
    {#if !signIn.pastes}<span class="row note" role="status">
        <LoaderCircle class="spin" /> Waiting for you there…
      </span>{/if}
  </div>
  {#if signIn.pastes}{@render secretField("The code that it shows")}{/if}
{:else if way === "key"}
  {@render secretField("Key")}
  <p class="note verbatim">
    It is sent to {provider.base_url} alone.
    {#if provider.keys_url}<a href={webAddress(provider.keys_url)} target="_blank" rel="noreferrer">Make a key</a>{/if}
  </p>
{:else if way === "variable"}
  <label class="stack">
    <span class="label">The variable's name</span>
    <input class="field mono" required placeholder="MY_API_KEY" spellcheck="false" bind:value={variable} />
  </label>
  <p class="note verbatim">Its value is sent to {provider.base_url} alone.</p>
{/if}

<style>
  .frame {
    flex: none;
  }
  label {
    gap: 0.375rem;
  }
  .open {
    flex-wrap: wrap;
    gap: 0.75rem;
  }
  .code {
    font-size: var(--text-body);
    font-weight: 600;
  }
</style>
