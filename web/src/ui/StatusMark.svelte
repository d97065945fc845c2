<script lang="ts">
  import type { Status } from "../lib/status";

  let { status, iconOnly = false }: { status: Status; iconOnly?: boolean } = $props();
</script>

<span class={iconOnly ? "row toned" : "badge"} data-tone={status.tone} title={iconOnly ? status.label : undefined}>
  <status.icon class={status.tone === "busy" ? "spin" : ""} />
  <span class={{ unseen: iconOnly }}>{status.label}</span>
</span>

<style>
  span {
    position: relative;
  }
  .unseen {
    position: absolute;
  }
</style>
