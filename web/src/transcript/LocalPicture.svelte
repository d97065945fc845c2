<!-- @component An image that a reply names by its path, or holds as data. -->
<script lang="ts">
  import { deck } from "../lib/state/deck.svelte";
  import { Latest } from "../lib/state/latest.svelte";
  import Picture from "./Picture.svelte";
  import { useReading } from "./reading";

  let props: { path: string; name: string } = $props();
  const { path, name } = $derived(props);
  const { desk } = useReading();
  const file = new Latest<string>();
  const inline = $derived(path.startsWith("data:image/"));
  const src = $derived(inline ? path : file.value);

  $effect(() => {
    if (desk && !inline && deck.online) void file.load(deck.call("files/image", { id: desk.conversation.id, path }));
  });
</script>

{#if src}
  <Picture {src} {name} />
{:else}
  <span class="faint" title={path}>Image: {name}{file.problem ? ` (${file.problem.message})` : ""}</span>
{/if}
