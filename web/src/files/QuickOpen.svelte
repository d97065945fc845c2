<!-- @component Opens a file by a few letters of its path. -->
<script lang="ts">
  import File from "@lucide/svelte/icons/file";
  import { deck } from "../lib/state/deck.svelte";
  import { useDesk } from "../session/desk.svelte";
  import Picker from "../ui/Picker.svelte";
  import { folderOf, nameOf, spelledOut } from "./paths";

  let { onclose }: { onclose: () => void } = $props();
  const desk = useDesk();
  const { id } = desk.session;

  async function search(typed: string) {
    // As a compiler names a place: path:line:column.
    const [, query = "", line] = /^(.*?)(?::(\d*)(?::\d*)?)?$/s.exec(typed.trim()) ?? [];
    const paths = await deck.call("files/find", { id, query });
    return [...new Set(paths)].map((path) => {
      const label = spelledOut(nameOf(path));
      const start = label.toLowerCase().indexOf(nameOf(query).toLowerCase());
      const marks = start < 0 ? [] : Array.from(nameOf(query), (_, index) => start + index);
      return {
        id: path,
        label,
        marks,
        detail: spelledOut(folderOf(path)),
        icon: File,
        line: Number(line) || undefined,
      };
    });
  }
</script>

<Picker
  label="Open a file"
  placeholder="Part of a path, and :line if you wish"
  empty="No file matches. Files that git ignores are in the tree."
  {search}
  onpick={(item) => desk.openFile(item.id, item.line)}
  {onclose}
/>
