<!-- @component A button for a command. While it cannot be used it keeps the focus, which a disabled one would drop. -->
<script lang="ts">
  import type { HTMLButtonAttributes } from "svelte/elements";
  import { deck } from "../lib/state/deck.svelte";
  import { firstClick } from "./clicks";

  type Props = Omit<HTMLButtonAttributes, "onclick"> & { off?: boolean; primary?: boolean; onclick: () => unknown };

  let { off = false, primary = false, onclick, children, ...rest }: Props = $props();
  const idle = $derived(off || !deck.online);
</script>

<button
  type="button"
  class={["button", { primary: primary && !off }]}
  aria-disabled={idle}
  onclick={firstClick(() => idle || onclick())}
  {...rest}
>
  {@render children?.()}
</button>

<style>
  button {
    max-width: 100%;
  }
</style>
