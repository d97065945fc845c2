<script lang="ts">
  import ExternalLink from "@lucide/svelte/icons/external-link";
  import { webAddress } from "../lib/text/addresses";

  let { url, label, tabindex }: { url: string; label: string; tabindex?: number } = $props();
</script>

<a
  class="button quiet icon"
  href={webAddress(url)}
  target="_blank"
  rel="noreferrer"
  aria-label={label}
  title={label}
  {tabindex}
>
  <ExternalLink />
</a>
