<script lang="ts">
  import type { Message } from "../lib/api/types";
  import Attachments from "./Attachments.svelte";
  import Copyable from "./Copyable.svelte";
  import Markdown from "./Markdown.svelte";

  let { reply, live }: { reply: Message; live: boolean } = $props();
</script>

<Copyable text={reply.text}>
  <Markdown text={reply.text} name="reply {reply.id}" {live} />
  <Attachments attachments={reply.attachments} />
</Copyable>
