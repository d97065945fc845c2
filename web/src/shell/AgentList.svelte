<script lang="ts">
  import { bySource, STANDINGS } from "../agents/standing";
  import type { AgentReport } from "../lib/api/types";
  import Ticked from "../ui/Ticked.svelte";
  import ChoiceRow from "./ChoiceRow.svelte";

  interface Props {
    agents: AgentReport[];
    chosen: (string | undefined)[];
    /** Each is then switched on and off by itself. */
    several?: boolean;
    onpick: (id: string) => void;
  }

  let { agents, chosen, several = false, onpick }: Props = $props();
  const sorted = $derived(agents.toSorted((a, b) => bySource(a, b) || +b.default - +a.default));

  function standing({ source, version }: AgentReport): string {
    return STANDINGS[source].label + (source === "installed" && version ? ` · ${version}` : "");
  }
</script>

<div class="frame" {@attach (list) => list.querySelector(":checked")?.scrollIntoView({ block: "nearest" })}>
  {#each sorted as agent (agent.id)}
    <ChoiceRow
      group={several ? undefined : "agent"}
      label={agent.name}
      aside={standing(agent)}
      checked={chosen.includes(agent.id)}
      disabled={agent.source === "missing"}
      onchange={() => onpick(agent.id)}
    >
      {#if !agent.asks && agent.source !== "missing"}
        <span class="toned" data-tone="warn">Never asks before it edits files or runs commands.</span>
      {/if}
      {#if agent.problem}{const { message, hint } = $derived(agent.problem)}<span title={message}>
          <Ticked hint text={agent.source === "missing" && hint ? hint : `${message} ${hint}`} />
        </span>{/if}
    </ChoiceRow>
  {/each}
</div>

<style>
  .frame {
    max-height: 11.5rem;
    overflow-y: auto;
  }
</style>
