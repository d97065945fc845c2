<!-- @component Opens a conversation by the id that its agent gave it. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { AgentReport } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import AgentOptions from "../shell/AgentOptions.svelte";
  import ChooseFolder from "../shell/ChooseFolder.svelte";
  import Dialog from "../ui/Dialog.svelte";
  import { browsing } from "./browsing.svelte";

  let { agents, onclose }: { agents: AgentReport[]; onclose: () => void } = $props();
  const action = new Action();
  let agent = $state(browsing.agent || untrack(() => (agents.find((each) => each.default) ?? agents[0])?.id ?? ""));
  let id = $state("");
  let folder = $state(browsing.folder);

  async function open() {
    browsing.open({ agent, conversation: id.trim(), folder: folder.trim() || null });
    onclose();
  }
</script>

<Dialog title="Open by id" verb="Preview" {action} ready={Boolean(agent && id.trim())} onsubmit={open} {onclose}>
  <label class="stack">
    <span class="label">Agent</span>
    <select class="field" bind:value={agent}>
      <AgentOptions {agents} />
    </select>
  </label>
  <label class="stack">
    <span class="label">The agent's id for the conversation</span>
    <input class="field mono" autocomplete="off" autocapitalize="off" spellcheck="false" bind:value={id} />
  </label>
  <label class="stack">
    <span class="label">Its folder, if the agent does not list it</span>
    <span class="row">
      <input class="field mono" autocomplete="off" autocapitalize="off" spellcheck="false" bind:value={folder} />
      <ChooseFolder start={folder} onchoose={(chosen) => (folder = chosen)} />
    </span>
  </label>
</Dialog>

<style>
  label {
    gap: 0.25rem;
  }
</style>
