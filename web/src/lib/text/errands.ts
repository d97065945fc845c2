// Work that may take any time at all, done in a worker that is ended when it overruns.

const DEADLINE_MS = 15_000;
const IDLE_MS = 60_000;

/** One job runs at a time, so the one that overruns is the one that is lost. */
export class Errands<Job, Result> {
  #worker: Worker | null = null;
  #queue: Promise<unknown> = Promise.resolve();
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly start: () => Worker) {}

  /** Null if the job failed, overran, or was given up before its turn. */
  run(job: Job, signal?: AbortSignal): Promise<Result | null> {
    const result = this.#queue.then(() => (signal?.aborted ? null : this.#send(job))).catch(() => null);
    this.#queue = result;
    return result;
  }

  #send(job: Job): Promise<Result | null> {
    return new Promise((resolve) => {
      const worker = (this.#worker ??= this.start());
      const end = () => {
        clearTimeout(this.#timer);
        worker.terminate();
        this.#worker = null;
        resolve(null);
      };
      const endAfter = (delay: number) => {
        clearTimeout(this.#timer);
        this.#timer = setTimeout(end, delay);
      };
      endAfter(DEADLINE_MS);
      worker.onerror = end;
      worker.onmessage = ({ data }: MessageEvent<{ result: Result } | null>) => {
        // A worker remembers a module that failed to load, so only a new one can try again.
        if (!data) return end();
        endAfter(IDLE_MS);
        resolve(data.result);
      };
      worker.postMessage(job);
    });
  }
}

/** The worker's side. */
export function serve<Job>(work: (job: Job) => Promise<unknown>): void {
  onmessage = ({ data }: MessageEvent<Job>) =>
    work(data).then(
      (result) => postMessage({ result }),
      () => postMessage(null),
    );
}
