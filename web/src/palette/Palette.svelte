<script lang="ts">
  import { view } from "../lib/state/view.svelte";
  import Picker from "../ui/Picker.svelte";
  import { entries, matching } from "./entries";

  const all = $derived(entries());
</script>

<Picker
  label="Command palette"
  placeholder="Find a command, a session or a project"
  search={(query) => matching(all, query)}
  onpick={(entry) => entry.act()}
  onclose={() => (view.dialog = null)}
/>
