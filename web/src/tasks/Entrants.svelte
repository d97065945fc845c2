<!-- @component Who is given a new task. More than one attempt makes a race. -->
<script lang="ts">
  import type { AgentReport } from "../lib/api/types";
  import AgentList from "../shell/AgentList.svelte";
  import type { Draft } from "./draft";

  interface Props {
    agents: AgentReport[];
    chosen: string[];
    /** With none chosen, Splashdeck chooses. */
    routes: boolean;
    draft: Draft;
    onchange: (change: Partial<Draft>) => void;
  }

  let { agents, chosen = $bindable(), routes, draft, onchange }: Props = $props();
  const racing = $derived((chosen.length || 1) * (draft.attempts ?? 1) > 1);

  function toggle(id: string) {
    chosen = chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id];
  }
</script>

<fieldset class="stack">
  <legend class="label">Agents <span class="faint">· choose several for a race</span></legend>
  <AgentList {agents} {chosen} several onpick={toggle} />
  {#if routes}<p class="note">With none ticked, the best eligible worker gets the task.</p>{/if}
  <div class="row numbers">
    <label class="row">
      <span class="label">Attempts of each</span>
      <input
        class="field"
        type="number"
        min="1"
        required
        bind:value={() => draft.attempts, (attempts) => onchange({ attempts })}
      />
    </label>
    {#if racing}
      <label class="row judge" title="Orders the attempts that the evidence leaves equal, not knowing their authors">
        <span class="label">Judge</span>
        <select class="field" bind:value={() => draft.judge, (judge) => onchange({ judge })}>
          <option value="">None: the smaller diff wins a tie</option>
          {#each agents as { id, name } (id)}<option value={id}>{name}</option>{/each}
        </select>
      </label>
    {/if}
  </div>
</fieldset>

<style>
  .numbers {
    flex-wrap: wrap;
    column-gap: 1rem;
  }
  input {
    width: 4rem;
  }
  .judge {
    flex: 1 1 16rem;
  }
</style>
