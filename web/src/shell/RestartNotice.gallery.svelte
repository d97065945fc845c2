<script lang="ts">
  import RestartNotice from "./RestartNotice.svelte";
</script>

<RestartNotice restart={{ sessions: [], terminals: 0 }} ondismiss={() => {}} />
<RestartNotice restart={{ sessions: [], terminals: 2 }} ondismiss={() => {}} />
