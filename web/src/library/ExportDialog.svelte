<script lang="ts">
  import type { Session } from "../lib/api/types";
  import { download } from "../lib/download";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import Dialog from "../ui/Dialog.svelte";
  import Segmented from "../ui/Segmented.svelte";

  const FORMATS = [
    { value: "markdown" as const, label: "Markdown" },
    { value: "json" as const, label: "JSON" },
  ];

  let { session, onclose }: { session: Session; onclose: () => void } = $props();
  const action = new Action();
  let format = $state<"markdown" | "json">("markdown");

  async function save() {
    const { name, text } = await deck.call("library/export", { id: session.id, format });
    // A far host must not choose what kind of file this is.
    download(`${name.replace(/\.\w*$/, "")}.${format === "json" ? "json" : "md"}`, text);
    onclose();
  }
</script>

<Dialog title="Export the session" verb="Download" {action} onsubmit={save} {onclose}>
  <Segmented label="Format" options={FORMATS} bind:value={format} />
  <p class="note">
    The whole conversation, with all tool output. Known secrets are masked, and attachments are only named.
  </p>
</Dialog>
