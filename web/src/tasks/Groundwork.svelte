<!-- @component The questions that a folder raises before work begins in it. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { Action } from "../lib/state/action.svelte";
  import { count } from "../lib/text/format";
  import ExtensionsTrust from "../session/ExtensionsTrust.svelte";
  import TrustRequest from "../session/TrustRequest.svelte";
  import ChoiceRow from "../shell/ChoiceRow.svelte";
  import Act from "../ui/Act.svelte";
  import { keepFocus } from "../ui/focus";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Visible from "../ui/Visible.svelte";
  import type { Ground } from "./ground.svelte";

  const NAMED_FILES = 3;

  /** `children` tell of the checks, which the first questions are about. */
  let { ground, agents, children }: { ground: Ground; agents: string[]; children?: Snippet } = $props();
  const trusting = new Action();
  const { unnamed, untrusted, uncommitted } = $derived(ground);
</script>

<div class="stack part" {@attach keepFocus} tabindex="-1">
  {@render children?.()}
  {#if unnamed?.needs_consent}
    <div class="frame">
      <ChoiceRow
        label="Run them with no sandbox"
        checked={ground.consents}
        onchange={() => (ground.consented = ground.consents ? "" : JSON.stringify(unnamed.checks))}
      >
        There is none here, so the project's code and the agent's would run as you. Otherwise the work ends unverified.
      </ChoiceRow>
    </div>
  {/if}
  {#if untrusted && ground.declined !== untrusted.digest}
    <div data-question>
      <TrustRequest file={untrusted}>
        <Act off={trusting.busy} onclick={() => trusting.run(() => ground.trust(untrusted))}>Trust</Act>
        <Act onclick={() => (ground.declined = untrusted.digest)}>Go on without it</Act>
      </TrustRequest>
    </div>
  {:else if untrusted}
    <p class="note">
      .splashdeck.toml is not trusted, so its setup and checks are not used.
      <button class="link" type="button" data-main onclick={() => (ground.declined = "")}>Read it</button>
    </p>
  {/if}
  <ExtensionsTrust folder={ground.place} {agents} />
  <ProblemBox
    problem={trusting.problem ?? ground.preview.problem ?? ground.file.problem}
    tone="warn"
    live={trusting.problem !== null}
  />
</div>
{#if uncommitted.length}
  <fieldset data-question>
    <legend class="label verbatim">
      You have uncommitted changes to {count(uncommitted.length, "file")}
      <span class="faint">
        · <Visible text={uncommitted.slice(0, NAMED_FILES).join(", ")} oneLine />{uncommitted.length > NAMED_FILES
          ? ", …"
          : ""}
      </span>
    </legend>
    <div class="frame">
      <ChoiceRow
        group="changes"
        label="Include them"
        checked={ground.changes === "include"}
        onchange={() => (ground.changes = "include")}
      >
        The work begins from your files as they are now.
      </ChoiceRow>
      <ChoiceRow
        group="changes"
        label="Leave them out"
        checked={ground.changes === "exclude"}
        onchange={() => (ground.changes = "exclude")}
      >
        The work begins from your last commit.
      </ChoiceRow>
    </div>
  </fieldset>
{/if}

<style>
  .part {
    gap: 0.375rem;
    outline: 0;
  }
  legend.verbatim {
    white-space: normal;
  }
</style>
