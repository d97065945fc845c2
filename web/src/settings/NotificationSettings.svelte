<script lang="ts">
  import Volume from "@lucide/svelte/icons/volume-2";
  import { canNotify } from "../attention/alert";
  import { chime } from "../attention/chime";
  import { queue } from "../attention/queue.svelte";
  import { desktop } from "../lib/state/desktop.svelte";
  import Part from "./Part.svelte";

  const standing = () => (canNotify() ? Notification.permission : "absent");
  const place = $derived(
    desktop.isWindow ? "While this window is open" : "For this browser, while a Splashdeck tab is open",
  );
  // The window brings its own notifications, a moment after the page has loaded.
  let permission = $derived(desktop.isWindow ? "granted" : standing());
  const on = $derived(queue.notify.value && permission === "granted");

  async function toggle() {
    if (on) return void (queue.notify.value = false);
    permission = await Notification.requestPermission();
    queue.notify.value = permission === "granted";
  }
</script>

<svelte:window onfocus={() => (permission = standing())} />

<Part title="Notifications" lead="Be told when a session needs you and you are looking elsewhere. {place}.">
  <div class="row">
    <button class={["button", { primary: !on }]} disabled={permission === "absent"} onclick={toggle}>
      Turn notifications {on ? "off" : "on"}
    </button>
    <p class="grow note" role="status">
      {#if permission === "absent"}
        This browser shows none for a page.
      {:else if permission === "denied"}
        The browser blocks them. Allow them in its settings for this address.
      {:else}
        They are {on ? "on" : "off"}.
      {/if}
    </p>
  </div>
</Part>
<Part title="Sound" lead="Two soft notes, at the same moments. A tab can sound once you have clicked or typed in it.">
  <div class="row sound">
    <label class="row"><input type="checkbox" bind:checked={queue.sound.value} /> Play a sound</label>
    <button class="button" onclick={chime}><Volume /> Hear it</button>
  </div>
</Part>

<style>
  .sound {
    gap: 1rem;
  }
  label {
    min-height: var(--control-height);
  }
</style>
