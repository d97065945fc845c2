<script lang="ts">
  import { useDesk } from "../session/desk.svelte";

  useDesk();
</script>
