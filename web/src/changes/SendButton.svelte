<script lang="ts">
  import Send from "@lucide/svelte/icons/send-horizontal";
  import { withShortcut } from "../lib/keys/offers.svelte";
  import { count } from "../lib/text/format";
  import type { Feed } from "./feed.svelte";

  let { feed }: { feed: Feed } = $props();
</script>

<button
  class="button primary"
  title={withShortcut("Send them to the agent as one message", "comments.send")}
  disabled={!feed.canSend}
  onclick={feed.send}
>
  <Send /> Send {count(feed.comments.written.length, "comment")}
</button>

<style>
  button {
    justify-self: end;
  }
</style>
