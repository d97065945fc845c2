<!-- @component An address that the user is asked to visit, as the browser will understand it. -->
<script lang="ts">
  let { url }: { url: URL } = $props();
</script>

<div class="frame">
  <p>It leads to <strong class="mono verbatim">{url.host}</strong></p>
  <p class="mono verbatim faint">{url.href}</p>
</div>
{#if /(^|\.)xn--/.test(url.hostname)}
  <p class="toned" data-tone="warn">The host's name has letters outside ASCII, and may imitate another.</p>
{/if}
{#if url.protocol === "http:"}<p class="note">The connection will not be encrypted.</p>{/if}

<style>
  .frame {
    padding: 0.5rem 0.625rem;
  }
</style>
