import type { Api } from '@andon/client';
import { EXIT, Refusal } from '@andon/home';
import type { Connection } from '@andon/host';
import type { RunView } from '@andon/protocol';
import { note } from '../terminal/output';
import { Progress } from '../terminal/progress';
import { isActive } from './active';

/** Activity and cost change without an event, so they are asked for this often. */
const REFRESH_MS = 500;

type Question = (api: Api) => Promise<RunView>;

export const howToFollow = (id: string): string => `  Follow it:  andon wait ${id}\n  Cancel it:  andon cancel ${id}`;

export function leave(id: string): never {
  note(`\n${id} goes on in the background.\n${howToFollow(id)}`);
  process.exit(EXIT.interrupted);
}

/** Shows a run's progress until it ends or stops for a person. */
export async function watch(first: RunView, ask: (question: Question) => Promise<RunView>): Promise<RunView> {
  const progress = new Progress(process.stderr);
  let run = first;
  try {
    for (progress.show(run); isActive(run); progress.show(run)) {
      run = await ask((api) => api.run(run.id, { after: run.seq, waitMs: REFRESH_MS }));
    }
    return run;
  } finally {
    progress.end();
  }
}

/** Watches through outages and restarts. */
export function follow(connection: Connection, run: RunView): Promise<RunView> {
  return watch(run, (question) => connection.patiently(question)).catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(error.code, `${error.message}\n${run.id} is not lost.\n${howToFollow(run.id)}`, error.exitCode);
  });
}
