<!-- @component The chosen row: what can be done with it, and its discussion. Another row needs another `Detail`. -->
<script lang="ts">
  import AlarmClock from "@lucide/svelte/icons/alarm-clock";
  import AlarmClockOff from "@lucide/svelte/icons/alarm-clock-off";
  import ExternalLink from "@lucide/svelte/icons/external-link";
  import Mail from "@lucide/svelte/icons/mail";
  import MailOpen from "@lucide/svelte/icons/mail-open";
  import { untrack } from "svelte";
  import type { InboxRow, ItemDetail } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { Latest } from "../lib/state/latest.svelte";
  import { webAddress } from "../lib/text/addresses";
  import { exactly } from "../lib/text/format";
  import Act from "../ui/Act.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Visible from "../ui/Visible.svelte";
  import { ago } from "./age.svelte";
  import Discussion from "./Discussion.svelte";
  import Facts from "./Facts.svelte";
  import { originOf } from "./looks";
  import Popover from "./Popover.svelte";
  import { rows } from "./rows.svelte";
  import { triage } from "./triage.svelte";

  /** A row that the user only passes through costs no request. */
  const REST_MS = 150;
  const SNOOZES = [
    { action: "snooze_tomorrow", label: "Until tomorrow at 9:00" },
    { action: "snooze_activity", label: "Until new activity" },
  ] as const;

  let { row }: { row: InboxRow } = $props();
  const detail = new Latest<ItemDetail>();
  const { repository, number } = untrack(() => row);
  const problem = $derived(detail.problem ?? detail.value?.problem ?? detail.value?.freshness.problem ?? null);

  export async function load(fresh = false) {
    if (number === null) return;
    await detail.load(deck.call("github/item", { repository, number, fresh }));
    if (detail.value) rows.put([detail.value.row]);
  }

  $effect(() => {
    if (!deck.online || untrack(() => detail.value)) return;
    const timer = setTimeout(load, REST_MS);
    return () => clearTimeout(timer);
  });
</script>

<div class="stack detail">
  <div>
    <h2 class="verbatim"><Visible text={row.title} oneLine /></h2>
    <p class="faint">
      <Visible text={originOf(row)} oneLine />
      · <span title={exactly(row.updated)}>{row.kind === "event" ? "" : "updated"} {ago(row.updated)}</span>
    </p>
  </div>
  <div class="row actions">
    {#if number !== null}<Act primary onclick={() => triage.work(row)}>Work on this</Act>{/if}
    <a class="button" href={webAddress(row.url)} target="_blank" rel="noreferrer"><ExternalLink /> Open on GitHub</a>
    <button class="button quiet" disabled={!deck.online} onclick={() => triage.toggleRead(row)}>
      {#if row.mark.unread}<MailOpen /> Mark read{:else}<Mail /> Mark unread{/if}
    </button>
    {#if row.mark.snoozed}
      <button class="button quiet" disabled={!deck.online} onclick={() => triage.mark([row], "wake")}>
        <AlarmClockOff /> Unsnooze
      </button>
    {:else}
      <Popover label="Snooze" width={16} quiet>
        {#snippet button()}<AlarmClock /> Snooze{/snippet}
        {#snippet children(close)}
          {#each SNOOZES as { action, label } (action)}
            <button class="button quiet way" onclick={() => (close(), triage.mark([row], action))}>{label}</button>
          {/each}
          <p class="note hint">A newer update ends either.</p>
        {/snippet}
      </Popover>
    {/if}
  </div>
  <Facts {row} base={detail.value?.base_branch} />
  <ProblemBox {problem} tone="warn"><Act off={detail.loading} onclick={() => load(true)}>Try again</Act></ProblemBox>
  {#if detail.value}
    {#key detail.value}<Discussion detail={detail.value} />{/key}
    <p class="note">Read from GitHub {ago(detail.value.freshness.at)}.</p>
  {:else if number !== null && !problem}
    <p class="note">Loading the discussion…</p>
  {/if}
</div>

<style>
  .detail {
    gap: 0.75rem;
    max-width: var(--column-width);
    padding: 1rem 1.25rem 2rem;
    @media (width < 48rem) {
      padding: 0.25rem 0.75rem 2rem;
    }
  }
  h2 {
    margin-bottom: 0.125rem;
    font-size: 1.0625rem;
    line-height: 1.35;
    letter-spacing: -0.01em;
  }
  p {
    overflow-wrap: anywhere;
  }
  .actions {
    flex-wrap: wrap;
    gap: 0.375rem;
  }
  .way {
    justify-content: start;
    width: 100%;
  }
  .hint {
    padding: 0.25rem 0.5625rem 0;
  }
</style>
