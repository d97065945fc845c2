<!-- @component Triage across the user's repositories. -->
<script lang="ts">
  import CirclePlay from "@lucide/svelte/icons/circle-play";
  import Plus from "@lucide/svelte/icons/plus";
  import { untrack } from "svelte";
  import { offer, run } from "../lib/keys/offers.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { view } from "../lib/state/view.svelte";
  import PageHeader from "../shell/PageHeader.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import { account } from "./account.svelte";
  import { now } from "./age.svelte";
  import { feeds } from "./feeds.svelte";
  import Gate from "./Gate.svelte";
  import Panes from "./Panes.svelte";
  import Progress from "./Progress.svelte";
  import RefreshButton from "./RefreshButton.svelte";
  import { rows } from "./rows.svelte";
  import SavedViews from "./SavedViews.svelte";
  import { search } from "./search.svelte";
  import { triage } from "./triage.svelte";

  let panes = $state<Panes>();
  const busy = $derived(account.opening || (triage.searching ? search : feeds).loader.running.length > 0);
  const projects = $derived(deck.listed.map(({ id }) => id).join());

  async function refresh() {
    if (account.opening) return;
    void panes?.reload();
    await feeds.open(true);
    if (triage.searching && search.asked) await search.run();
  }

  function write() {
    const only = account.scoped.length === 1 ? account.scoped[0]?.name : undefined;
    view.dialog = { name: "issue", repository: triage.chosen?.repository ?? only };
  }

  offer("github.issue", write, () => deck.online);
  offer(
    "github.read",
    () => triage.mark(triage.unread, "read"),
    () => deck.online && triage.unread.length > 0,
  );

  $effect(() => {
    void account.login;
    if (deck.online) untrack(() => feeds.begin());
  });
  $effect(() => {
    void [account.view, account.scoped];
    untrack(() => feeds.follow(true));
  });
  $effect(() => {
    if (deck.online && projects) void untrack(() => account.relink());
  });
  $effect(() => {
    // The next tick tries again.
    if (deck.online && rows.waking <= now()) untrack(() => rows.wake().catch(() => {}));
  });
  // What has not been asked for yet is not, once the user has left.
  $effect(() => () => feeds.follow(false));
</script>

<PageHeader title="GitHub">
  {#if account.login}<SavedViews />{/if}
  <a class="button quiet" href="{HERE}/actions" aria-label="Actions">
    <CirclePlay /><span class="wide-only">Actions</span>
  </a>
  <RefreshButton {busy} onrefresh={refresh} />
  <button
    class="button"
    aria-label="New issue"
    disabled={!deck.online || !account.login}
    onclick={() => run("github.issue")}
  >
    <Plus /><span class="wide-only">New issue</span>
  </button>
</PageHeader>
<Gate onretry={refresh}>
  <Panes bind:this={panes}>
    {#snippet foot()}<Progress onrefresh={refresh} />{/snippet}
  </Panes>
  {#if triage.problem}<div class="problem"><ProblemBox problem={triage.problem} /></div>{/if}
</Gate>

<style>
  .problem {
    padding: 0.5rem;
  }
</style>
