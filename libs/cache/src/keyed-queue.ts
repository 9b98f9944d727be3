import { once } from 'node:events';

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
  const done = new AbortController();
  await Promise.race([
    promise.catch(() => undefined),
    ...(signal ? [once(signal, 'abort', { signal: done.signal })] : []),
  ]);
  done.abort();
  signal?.throwIfAborted();
}
