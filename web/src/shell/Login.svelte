<script lang="ts">
  import { signIn } from "../lib/api/auth";
  import { problem } from "../lib/api/problems";
  import { Action } from "../lib/state/action.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Splash from "../ui/Splash.svelte";
  import Ticked from "../ui/Ticked.svelte";

  const query = new URLSearchParams(location.search);
  const web = location.protocol === "https:" ? `splashdeck web --origin ${location.origin}` : "splashdeck web";
  const action = new Action();
  let token = $state("");

  if (query.has("expired")) {
    const hint = `Run \`${web}\` for a new one, or use the token.`;
    action.problem = problem("That sign-in link has expired or was already used.", hint);
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void action.run(() => signIn(token, query.get("next")));
  }
</script>

<svelte:head><title>Sign in · Splashdeck</title></svelte:head>

<main>
  <Splash title="Sign in to Splashdeck" lead="One deck for all your coding agents.">
    <ProblemBox problem={action.problem} />
    <form class="stack" onsubmit={submit}>
      <label class="label" for="token">Token</label>
      <div class="row">
        <input
          id="token"
          class="field mono"
          type="password"
          autocomplete="off"
          required
          {@attach (field) => field.focus()}
          bind:value={token}
        />
        <button class="button primary" disabled={action.busy}>Sign in</button>
      </div>
    </form>
    <p class="faint">
      <Ticked
        text={`The token is in the file \`server.token\` in the server's data folder. On that machine, \`${web}\` signs you in without it.`}
      />
    </p>
  </Splash>
</main>

<style>
  main {
    height: 100%;
    background: var(--sunken);
  }
</style>
