<!-- @component Completes the name of one of the agent's commands. Focus stays in the composer. -->
<script lang="ts">
  import type { SlashCommand } from "../lib/api/types";

  interface Props {
    commands: SlashCommand[];
    text: string;
    /** The element id of the highlighted command. */
    activeId: string | undefined;
    onpick: (text: string) => void;
  }

  let { commands, text, activeId = $bindable(), onpick }: Props = $props();
  let dismissed = $state<string>();
  const matches = $derived.by(() => {
    if (text === dismissed || !/^\/\S*$/.test(text)) return [];
    const place = ({ name }: SlashCommand) => name.toLowerCase().indexOf(text.slice(1).toLowerCase());
    return commands.filter((command) => place(command) >= 0).sort((a, b) => place(a) - place(b));
  });
  let active = $derived(matches.length ? 0 : -1);

  $effect(() => {
    activeId = active < 0 ? undefined : `slash-${active}`;
    document.getElementById(`slash-${active}`)?.scrollIntoView({ block: "nearest" });
  });

  /** Acts on a key if it is meant for the menu, and says whether it was. */
  export function takes({ key, shiftKey }: KeyboardEvent): boolean {
    const command = matches[active];
    if (!command || shiftKey) return false;
    if (key === "ArrowDown") active = (active + 1) % matches.length;
    else if (key === "ArrowUp") active = (active || matches.length) - 1;
    else if (key === "Escape") dismissed = text;
    else if (key === "Tab" || (key === "Enter" && text !== `/${command.name}`)) onpick(`/${command.name} `);
    else return false;
    return true;
  }
</script>

{#if matches.length}
  <div class="menu" role="listbox" aria-label="Commands">
    {#each matches as { name, hint, description }, index (index)}
      <button
        id="slash-{index}"
        class="row"
        role="option"
        aria-selected={index === active}
        tabindex="-1"
        onclick={() => onpick(`/${name} `)}
      >
        <code>/{name}</code>
        {#if hint}<code class="faint truncate hint">{hint}</code>{/if}
        <span class="grow truncate faint">{description}</span>
      </button>
    {/each}
  </div>
{/if}

<style>
  .menu {
    position: absolute;
    z-index: 1;
    inset: auto 0 calc(100% + 0.5rem);
    max-height: 15rem;
    overflow-y: auto;
    padding: 0.25rem;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius-large);
    background: var(--raised);
    box-shadow: var(--shadow-large);
  }
  button {
    width: 100%;
    padding: 0.3125rem 0.625rem;
    border-radius: var(--radius);
    white-space: nowrap;
    &:hover {
      background: var(--hover);
    }
    &[aria-selected="true"] {
      background: var(--selected);
    }
  }
  .hint {
    max-width: 35%;
  }
</style>
