<!-- @component Completes one of the agent's commands, or the mention of a file. Focus stays in the composer. -->
<script lang="ts">
  import type { SlashCommand } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { Latest } from "../lib/state/latest.svelte";
  import { commandsLike, mentionOf, type Word } from "./completion";
  import Menu, { type Item } from "./Menu.svelte";
  import Popup from "./Popup.svelte";

  interface Props {
    session: string;
    commands: SlashCommand[];
    word: Word;
    activeId: string | undefined;
    onpick: (insert: string) => void;
  }

  type Suggestion = Item & { insert: string };

  let { session, commands, word, activeId = $bindable(), onpick }: Props = $props();
  const { kind, query } = $derived(word);
  const id = $derived(session);
  const offered = $derived(commands);
  const found = new Latest<string[]>();
  const items: Suggestion[] = $derived(
    kind === "file"
      ? (found.value ?? []).map(fileItem)
      : commandsLike(offered, query).map(({ name, ...rest }) => ({ ...rest, label: `/${name}`, insert: `/${name}` })),
  );
  let menu = $state<Menu<Suggestion>>();
  /** The query that was accepted before its matches had come. */
  let accepted = $state<string>();

  $effect(() => {
    if (kind === "file" && deck.online) void found.load(deck.call("files/find", { id, query }));
  });

  $effect(() => {
    if (found.loading || accepted === undefined) return;
    const best = accepted === query ? items[0] : undefined;
    accepted = undefined;
    if (best) onpick(best.insert);
  });

  function fileItem(path: string): Suggestion {
    const cut = path.slice(0, -1).lastIndexOf("/") + 1;
    return { label: path.slice(cut), hint: path.slice(0, cut), insert: mentionOf(path) };
  }

  /** Acts on a key if it is meant for the suggestions, and says whether it was. */
  export function takes(event: KeyboardEvent): boolean {
    const plain = !event.shiftKey && !event.ctrlKey && !event.metaKey && !event.altKey;
    if (!plain || (event.key !== "Enter" && event.key !== "Tab")) return menu?.takes(event) ?? false;
    const item = menu?.highlighted();
    if (found.loading) accepted = query;
    else if (item && (event.key === "Tab" || item.insert !== `/${query}`)) onpick(item.insert);
    else return false;
    return true;
  }

  export const isShown = () => items.length > 0 || kind === "file";
</script>

{#if items.length}
  <Popup>
    <Menu
      bind:this={menu}
      bind:activeId
      id="suggestions"
      label={kind === "file" ? "Files" : "Commands"}
      {items}
      code
      onpick={({ insert }) => onpick(insert)}
    />
  </Popup>
{:else if kind === "file" && (found.value || found.problem)}
  <Popup><p class="note" role="status">{found.problem?.message ?? "No file matches."}</p></Popup>
{/if}

<style>
  p {
    padding: 0.5rem 0.875rem;
  }
</style>
