<!-- @component The tab's title. The browser's own history keeps it, so with history off it tells nothing of the work. -->
<script lang="ts">
  import { queue } from "../attention/queue.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { HOST } from "../lib/state/host";
  import { isIn, PAGES, SETTINGS } from "../lib/state/routes";
  import { view } from "../lib/state/view.svelte";
  import { planTitle, titleOf } from "../lib/status";
  import { outline } from "./outline.svelte";

  const subject = $derived.by(() => {
    const { route } = view;
    if (isIn(PAGES, route.page)) return [PAGES[route.page]];
    if (route.page === "settings") return [SETTINGS[route.section], "Settings"];
    if (route.page === "race") return ["Race"];
    if (route.page === "plan") return [deck.history && outline.plan && planTitle(outline.plan), "Plan"];
    if (route.page === "unknown") return ["No such page"];
    return [deck.history && outline.current && titleOf(outline.current), outline.project?.name];
  });
  const needing = $derived(queue.sessions.length ? `(${queue.sessions.length}) ` : "");
</script>

<svelte:head>
  <title>{needing}{[...subject, HOST, "Splashdeck"].filter(Boolean).join(" · ")}</title>
</svelte:head>
