<script lang="ts">
  import type { FileDiff } from "../lib/api/types";
  import FileChange from "./FileChange.svelte";

  const edited: FileDiff = {
    path: "src/price.py",
    status: "modified",
    patch:
      "@@ -3,3 +3,3 @@\n def total(items):\n-    return sum(items)\n+    return round(sum(items), 2)\r\n # in euros\n",
    added: 1,
    removed: 1,
    old_path: null,
    old_mode: "100644",
    mode: "100644",
    binary: false,
    clipped: false,
    left_out: false,
    id: "",
  };
  const bare = { ...edited, patch: "", added: 0, removed: 0 };
</script>

<div class="stack">
  <FileChange file={edited} />
  <FileChange file={{ ...bare, path: "bin/run", old_path: "run.sh", status: "renamed", mode: "100755" }} />
  <FileChange file={{ ...bare, path: "logo.png", status: "added", old_mode: null, binary: true }} />
</div>
