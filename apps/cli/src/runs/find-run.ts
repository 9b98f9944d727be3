import { Refusal } from '@andon/home';
import type { Connection } from '@andon/host';
import type { RunView } from '@andon/protocol';
import { connect } from '../connect';
import { clip, oneLine } from '../terminal/text';

const MAX_LISTED = 10;

/** Connects and reads the run that `name` stands for: its id, or the start of it, with or without `run-`. */
export async function findRun(name: string): Promise<{ connection: Connection; run: RunView }> {
  const unknown = new Refusal(
    'unknown_run',
    `There is no run "${clip(oneLine(name), 60)}". \`andon runs\` lists them.`,
  );
  const prefix = `run-${name.trim().toLowerCase().replace(/^run-/, '')}`;
  if (!/^run-[0-9a-z]{1,10}$/.test(prefix)) throw unknown;

  const connection = await connect();
  const [match, ...others] = await connection.api.runs({ prefix, limit: MAX_LISTED });
  if (!match) throw unknown;
  if (others.length > 0) {
    const lines = [match, ...others].map(({ id, title }) => `  ${id}  ${clip(oneLine(title), 60)}`);
    throw new Refusal(
      'ambiguous_run',
      [`Several runs start with ${prefix}. Give more of the id:`, ...lines].join('\n'),
    );
  }
  return { connection, run: await connection.api.run(match.id) };
}
