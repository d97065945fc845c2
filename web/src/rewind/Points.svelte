<!-- @component Picks a prompt to go back to, or a rewind to undo. -->
<script lang="ts">
  import Redo from "@lucide/svelte/icons/redo-2";
  import Undo from "@lucide/svelte/icons/undo-2";
  import { deck } from "../lib/state/deck.svelte";
  import { when } from "../lib/text/format";
  import { useDesk } from "../session/desk.svelte";
  import type { Target } from "../transcript/reading";
  import Picker from "../ui/Picker.svelte";

  const MOST = 200;

  let { onpick, onclose }: { onpick: (target: Target) => void; onclose: () => void } = $props();
  const all = deck.call("rewind/points", { id: useDesk().session.id });

  async function search(typed: string) {
    const query = typed.trim().toLowerCase();
    const points = (await all).filter(({ text }) => text.toLowerCase().includes(query));
    return points
      .slice(-MOST)
      .reverse()
      .map(({ entry, undo, text, at, files, conversation }) => {
        const only = files === conversation ? "" : files ? "files only" : "conversation only";
        const detail = [at && when(at), only, !undo && !conversation && "set aside"].filter(Boolean).join(" · ");
        const label = undo ? `Undo: ${text}` : text;
        return { id: `${entry}`, label, detail, icon: undo ? Redo : Undo, target: { entry, undo } };
      });
  }
</script>

<Picker
  label="Rewind to before a prompt"
  empty="There is no such prompt."
  note="You see what would change before anything does."
  {search}
  onpick={(item) => onpick(item.target)}
  {onclose}
/>
