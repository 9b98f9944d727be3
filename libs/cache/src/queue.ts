/** Runs jobs one at a time, in order. */
export class Queue {
  private last: Promise<unknown> = Promise.resolve();

  run<T>(job: () => Promise<T>): Promise<T> {
    const result = this.last.then(job);
    this.last = result.catch(() => undefined);
    return result;
  }
}

/** Runs jobs with the same key one at a time. A job that is still waiting gives up when its signal aborts. */
export class KeyedQueue {
  private readonly running = new Map<string, Promise<unknown>>();

  async run<T>(key: string, job: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    for (let other = this.running.get(key); other; other = this.running.get(key)) await settled(other, signal);
    const result = job().finally(() => this.running.delete(key));
    this.running.set(key, result);
    return result;
  }
}

async function settled(promise: Promise<unknown>, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  await new Promise<void>((resolve) => {
    const done = (): void => {
      signal?.removeEventListener('abort', done);
      resolve();
    };
    signal?.addEventListener('abort', done);
    promise.then(done, done);
  });
  signal?.throwIfAborted();
}
