<!-- @component One command's shortcut, and the recorder for a new one. -->
<script lang="ts">
  import RotateCcw from "@lucide/svelte/icons/rotate-ccw";
  import X from "@lucide/svelte/icons/x";
  import { chordOf, spell } from "../lib/keys/chords";
  import { COMMANDS, type CommandId } from "../lib/keys/commands";
  import { refusal } from "../lib/keys/refusals";
  import { bind, commandOf, defaultOf, reset, shortcutOf } from "../lib/keys/shortcuts";

  let { id }: { id: CommandId } = $props();
  const { title } = $derived(COMMANDS[id]);
  const chord = $derived(shortcutOf(id));
  let recorder: HTMLElement;
  let recording = $state(false);
  let refused = $state("");
  let conflict = $state.raw<{ chord: string; holder: CommandId; take: () => void }>();

  function settle(change = () => {}) {
    change();
    [recording, refused, conflict] = [false, "", undefined];
    recorder.focus();
  }

  function want(wanted: string | null, take: () => void) {
    const holder = commandOf(wanted);
    if (!wanted || !holder || holder === id) return settle(take);
    settle();
    conflict = { chord: wanted, holder, take };
  }

  function onkeydown(event: KeyboardEvent) {
    const pressed = chordOf(event);
    if (!recording || pressed === "Tab" || pressed === "Shift+Tab") return;
    event.preventDefault();
    event.stopPropagation();
    if (!pressed || event.repeat) return;
    const why = refusal(pressed);
    if (pressed === "Escape") settle();
    else if (why) refused = `${spell(pressed)} ${why}`;
    else want(pressed, () => bind(id, pressed));
  }

  function record() {
    settle();
    recording = true;
  }
</script>

<li>
  <div class="row">
    <span class="grow">{title}</span>
    {#if chord !== defaultOf(id)}
      <button
        class="button quiet icon"
        aria-label="Reset: {title}"
        title="Back to the default"
        onclick={() => want(defaultOf(id), () => reset(id))}
      >
        <RotateCcw />
      </button>
    {/if}
    <button
      class={["button quiet recorder", { recording }]}
      bind:this={recorder}
      onclick={record}
      onblur={() => ([recording, refused] = [false, ""])}
      {onkeydown}
    >
      <span class="unseen">Shortcut for {title}:</span>
      {#if recording}Press keys, or Esc{:else if chord}<kbd>{spell(chord)}</kbd>{:else}<span class="note">
          None
        </span>{/if}
    </button>
    <button
      class={["button quiet icon", { absent: !chord }]}
      aria-label="Unbind: {title}"
      title="Remove the shortcut"
      onclick={() => settle(() => bind(id, null))}
    >
      <X />
    </button>
  </div>
  <div aria-live="polite">
    {#if refused}<p class="toned" data-tone="bad">{refused}</p>{/if}
    {#if conflict}
      <p class="row">
        <span class="toned" data-tone="warn">
          {spell(conflict.chord)} already runs “{COMMANDS[conflict.holder].title}”.
        </span>
        <button class="button" onclick={() => settle(conflict?.take)}>Use it here instead</button>
        <button class="button quiet" onclick={() => settle()}>Cancel</button>
      </p>
    {/if}
  </div>
</li>

<style>
  li {
    position: relative;
    padding: 0.1875rem 0.25rem 0.1875rem 0.75rem;
    > .row {
      gap: 0.125rem;
    }
  }
  .recorder {
    justify-content: end;
    min-width: 4rem;
    font-weight: 400;
  }
  .recording {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
  .absent {
    visibility: hidden;
  }
  p {
    flex-wrap: wrap;
    padding-bottom: 0.375rem;
  }
</style>
