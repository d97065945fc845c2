<script lang="ts">
  import Monitor from "@lucide/svelte/icons/monitor";
  import Moon from "@lucide/svelte/icons/moon";
  import Sun from "@lucide/svelte/icons/sun";
  import { theme } from "../lib/state/theme.svelte";

  const THEMES = {
    system: { icon: Monitor, next: "light" },
    light: { icon: Sun, next: "dark" },
    dark: { icon: Moon, next: "system" },
  } as const;

  const shown = $derived(THEMES[theme.current]);
  const label = $derived(`Theme: ${theme.current}. Switch to ${shown.next}`);
</script>

<button class="button quiet icon" aria-label={label} title={label} onclick={() => theme.choose(shown.next)}>
  <shown.icon />
</button>
