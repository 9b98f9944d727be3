import { followRun } from '@andon/client/core';
import { EXIT, Refusal } from '@andon/home';
import type { Connection } from '@andon/host';
import type { RunView } from '@andon/protocol';
import { note } from '../terminal/output';
import { Progress } from '../terminal/progress';

export const howToFollow = (id: string): string => `  Follow it:  andon wait ${id}\n  Cancel it:  andon cancel ${id}`;

export function leave(id: string): never {
  note(`\n${id} goes on in the background.\n${howToFollow(id)}`);
  process.exit(EXIT.interrupted);
}

/** Shows a run's progress until it ends or stops for a person. */
export async function watch(first: RunView, send: Parameters<typeof followRun>[1]): Promise<RunView> {
  const progress = new Progress(process.stderr);
  let run = first;
  try {
    for await (run of followRun(first, send)) progress.show(run);
    return run;
  } finally {
    progress.end();
  }
}

/** Watches through outages and restarts. */
export function follow(connection: Connection, run: RunView): Promise<RunView> {
  return watch(run, (request) => connection.retrying(request)).catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(error.code, `${error.message}\n${run.id} is not lost.\n${howToFollow(run.id)}`, error.exitCode);
  });
}
