<script lang="ts">
  let { path }: { path: string } = $props();
</script>

{path}
