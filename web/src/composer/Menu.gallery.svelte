<script lang="ts">
  import Menu from "./Menu.svelte";

  const modes = [
    { label: "Ask", description: "Asks before each change", current: true },
    { label: "Plan", description: "Reads, and changes nothing", current: false },
  ];
  const commands = [{ label: "/review", hint: "[branch]", description: "Review the changes" }];
</script>

<div class="frame"><Menu id="sample-modes" label="Mode" items={modes} onpick={() => {}} /></div>
<div class="frame"><Menu id="sample-commands" label="Commands" items={commands} code onpick={() => {}} /></div>
