<script lang="ts">
  import { HERE } from "../lib/state/host";
  import { view } from "../lib/state/view.svelte";
  import Splash from "../ui/Splash.svelte";
  import DrawerButton from "./DrawerButton.svelte";
</script>

<div class="row bar"><DrawerButton /></div>
<Splash title="No such page" lead="Splashdeck has nothing at {view.path}.">
  <div><a class="button" href="{HERE}/">Go to the start</a></div>
</Splash>
