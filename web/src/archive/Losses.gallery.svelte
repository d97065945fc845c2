<script lang="ts">
  import Losses from "./Losses.svelte";

  const goes = [
    { what: "The transcript, of 42 entries", size: 81_000, items: [], more: 0 },
    { what: "Uncommitted and ignored files", size: 5200, items: [".env", "src/cart.py"], more: 3 },
    { what: "Commits on no branch", size: null, items: ["4f2a9c1 Try a cache"], more: 0 },
  ];
  const stays = ["The branch splashdeck/fix-the-cart stays, with its commits."];
</script>

<div class="stack"><Losses plan={{ session: "", title: "Fix the cart", goes, stays, id: "" }} /></div>
