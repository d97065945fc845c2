<!-- @component The facts of a session, each ready to copy. -->
<script lang="ts">
  import { exactly, money } from "../lib/text/format";
  import { useDesk } from "../session/desk.svelte";
  import Diagnostics from "../session/Diagnostics.svelte";
  import CopyButton from "../ui/CopyButton.svelte";
  import Visible from "../ui/Visible.svelte";

  type Fact = [name: string, value: string | null | undefined, exact?: "mono"];

  const desk = useDesk();
  const { session, controls } = $derived(desk);

  const figure = (number: number | null) => number?.toLocaleString("en");

  const groups = $derived.by((): Record<string, Fact[]> => {
    const { worktree, extra_folders } = session;
    const { context_used, context_size, cost, currency, limits } = controls.usage;
    const context = [figure(context_used), figure(context_size)].filter(Boolean).join(" of ");
    return {
      Agent: [
        ["Agent", session.agent_name],
        ...controls.options.map(({ label, current, values }): Fact => [
          label,
          values.find((value) => value.id === current)?.label ?? current,
        ]),
        ["Process", session.connected ? "Running" : "Not running"],
      ],
      Workspace: [
        ["Folder", session.folder, "mono"],
        ...extra_folders.map((folder): Fact => ["Extra folder", folder, "mono"]),
        ["Repository", worktree?.repository, "mono"],
        ["Branch", worktree?.branch, "mono"],
        ["Target", worktree?.target, "mono"],
        ["Base", session.base, "mono"],
        ["Port", worktree?.port?.toString(), "mono"],
      ],
      Session: [
        ["Session id", session.id, "mono"],
        ["Agent's id", session.agent_session, "mono"],
        ["Task id", desk.task?.id, "mono"],
        ["Started", exactly(session.created)],
        ["Last active", exactly(session.updated)],
      ],
      Usage: [
        ["Context", context_used === null ? null : `${context} tokens`],
        ["Cost", cost === null ? null : money(cost, currency)],
        ...(limits ?? []).map(({ label, used }): Fact => [
          label,
          used === null ? null : `${Math.round(used * 100)}% used`,
        ]),
      ],
    };
  });
</script>

<div class="stack details">
  {#each Object.entries(groups) as [title, facts] (title)}
    {#if facts.some(([, value]) => value)}
      <div>
        <h2 class="label">{title}</h2>
        <dl class="pairs">
          {#each facts as [name, value, exact], index (index)}
            {#if value}
              <dt class="truncate">{name}</dt>
              <dd class="row">
                <span class={["grow verbatim", exact]}><Visible text={value} oneLine /></span>
                <CopyButton text={value} label="Copy: {name}" />
              </dd>
            {/if}
          {/each}
        </dl>
      </div>
    {/if}
  {/each}
  <Diagnostics session={desk.session} />
</div>

<style>
  .details {
    grid-auto-rows: max-content;
    gap: 1rem;
    height: 100%;
    overflow-y: auto;
    padding: 0.875rem 0.75rem 1rem 1rem;
  }
  dl {
    --names: 5.75rem;
    gap: 0 0.5rem;
  }
  dd {
    align-items: start;
    span {
      align-self: baseline;
      padding-block: calc((var(--control-height) - 1lh) / 2);
    }
  }
  @media (hover: hover) {
    dd:not(:hover, :focus-within) :global(button) {
      opacity: 0;
    }
  }
</style>
