// A task's explanation, kept current as the task and its files change.
import { untrack } from "svelte";
import { FileWatch } from "../files/watch.svelte";
import type { Explanation, Task } from "../lib/api/types";
import { deck } from "../lib/state/deck.svelte";
import { Live } from "../lib/state/live.svelte";
import { isRunning } from "../lib/status";

/** Made while a page is set up. */
export class Explained {
  readonly #files = new FileWatch();
  /** The task that each id stood for at first. That of a session or a race may come to stand for another. */
  // eslint-disable-next-line svelte/prefer-svelte-reactivity
  readonly #meant = new Map<string, string>();
  readonly #live: Live<Explanation>;
  readonly value = $derived.by(() => this.#live.value);
  readonly problem = $derived.by(() => this.#live.problem);
  readonly task: Task | undefined = $derived(deck.tasks.get(this.value?.task.id ?? ""));
  readonly session = $derived(deck.sessions.get(this.task?.session ?? ""));
  /** Changes whenever its diff may have. */
  readonly occasion = $derived(`${this.task?.state} ${this.task?.verification?.tree} ${this.#files.revision}`);
  /** The session whose next edit would make the verdict stale, or change the diff. */
  readonly #watched = $derived(
    deck.online && !this.task?.landing && !this.session?.archived ? this.session?.id : undefined,
  );

  /** `id` is undefined while there is no task. */
  constructor(id: () => string | undefined) {
    const wanted = $derived(id());
    this.#live = new Live(
      () => wanted !== undefined && [this.task, isRunning(this.task) || this.#files.revision],
      () => this.#ask(wanted ?? ""),
    );
    $effect(() => {
      const session = this.#watched;
      if (session) return untrack(() => this.#files.start(session));
    });
  }

  /** Ignored files are not watched, and the user may have edited one elsewhere. */
  lookAgain = (): void => void this.#files.revision++;

  async #ask(id: string): Promise<Explanation> {
    const answer = await deck.call("tasks/explain", { id: this.#meant.get(id) ?? id });
    this.#meant.set(id, answer.task.id);
    if (!deck.tasks.has(answer.task.id)) await deck.hold([answer.task.session]);
    return answer;
  }
}
