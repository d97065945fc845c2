<!-- @component An attempt's jobs, the failed ones first, each with its runner and its steps. -->
<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import type { JobPage } from "../lib/api/types";
  import { HERE } from "../lib/state/host";
  import { count } from "../lib/text/format";
  import StatusMark from "../ui/StatusMark.svelte";
  import Visible from "../ui/Visible.svelte";
  import { addressOf, type Place } from "./place";
  import { between, inShort, statusOf } from "./progress";

  let { place, pages }: { place: Place; pages: JobPage[] } = $props();
  const all = $derived([...new Map(pages.flatMap(({ jobs }) => jobs).map((job) => [job.id, job])).values()]);
  const failed = $derived(all.filter(({ progress }) => progress.tone === "failed"));
  const jobs = $derived([...failed, ...all.filter((job) => !failed.includes(job))]);
  const total = $derived(pages.at(-1)?.total ?? 0);
  let toggled = $state<Record<number, boolean>>({});
</script>

<h3>
  {all.length < total ? `${all.length} of ` : ""}{count(total, "job")}{failed.length ? `, ${failed.length} failed` : ""}
</h3>
{#if jobs.length}
  <ul class="plain-list frame ruled" aria-label="Jobs">
    {#each jobs as job, index (job.id)}
      {const open = $derived(toggled[job.id] ?? (index === 0 && (failed.length > 0 || total === 1)))}
      {const hasLog = $derived(job.progress.done && job.progress.state !== "skipped")}
      <li>
        <div class="row job">
          <button class="row grow" aria-expanded={open} onclick={() => (toggled[job.id] = !open)}>
            <span class="row faint chevron"><ChevronRight /></span>
            <StatusMark status={statusOf(job.progress)} iconOnly />
            <strong class="grow truncate" title={job.name}><Visible text={job.name} oneLine /></strong>
            <span class="note">{inShort(job.progress)}</span>
          </button>
          {#if job.progress.state !== "skipped"}<a
              class="link"
              href={HERE + addressOf(place, { job: job.id })}
              aria-label="Log of {job.name}"
              data-job={job.id}
            >
              Log
            </a>{/if}
        </div>
        {#if open}
          {const waited = $derived(between(job.queued, job.progress.started))}
          <div class="steps">
            <p class="note verbatim">
              {[
                job.runner ? `Runner: ${job.runner}` : "No runner",
                job.runner_group && `Group: ${job.runner_group}`,
                job.labels.join(", "),
                waited && `Queued for ${waited}`,
              ]
                .filter(Boolean)
                .join(" · ")}
            </p>
            <ol class="plain-list" aria-label="Steps of {job.name}">
              {#each job.steps as { number, name, progress } (number)}
                <li>
                  <svelte:element
                    this={hasLog && progress.started ? "a" : "div"}
                    class="row step"
                    href={hasLog && progress.started
                      ? HERE + addressOf(place, { job: job.id, step: number })
                      : undefined}
                  >
                    <StatusMark status={statusOf(progress)} iconOnly />
                    <span class="grow truncate" title={name}><Visible text={name} oneLine /></span>
                    <span class="note">{inShort(progress)}</span>
                  </svelte:element>
                </li>
              {/each}
            </ol>
          </div>
        {/if}
      </li>
    {/each}
  </ul>
{:else}
  <p class="note">None has been started. The run's page on GitHub says why.</p>
{/if}

<style>
  h3 {
    margin-block: 0.25rem -0.25rem;
  }
  .job {
    gap: 0;
    > * {
      min-height: 2.25rem;
      padding-inline: 0.5rem;
      outline-offset: -2px;
    }
  }
  .link {
    align-content: center;
    width: 2.75rem;
  }
  [aria-expanded="true"] .chevron {
    rotate: 90deg;
  }
  .steps {
    padding: 0 2.75rem 0.5rem 1.4375rem;
  }
  .steps p {
    font-variant-numeric: normal;
    padding: 0 0.5rem 0.25rem;
  }
  .step {
    min-height: calc(var(--control-height) - 0.25rem);
    padding-inline: 0.5rem;
    border-radius: var(--radius);
    color: inherit;
    text-decoration: none;
    &[href]:hover {
      background: var(--hover);
    }
  }
</style>
