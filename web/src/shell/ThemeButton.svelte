<script lang="ts">
  import { theme, THEMES } from "../lib/state/theme.svelte";

  const NEXT = { system: "light", light: "dark", dark: "system" } as const;
  const shown = $derived(THEMES.find(({ value }) => value === theme.current) ?? THEMES[0]);
  const next = $derived(NEXT[theme.current]);
  const label = $derived(`Theme: ${theme.current}. Switch to ${next}`);
</script>

<button class="button quiet icon" aria-label={label} title={label} onclick={() => theme.choose(next)}>
  <shown.icon />
</button>
