import { Refusal } from '@andon/home';
import type { RunView } from '@andon/protocol';
import type { Connection } from '../stack/connection';

const MAX_LISTED = 10;

export interface FoundRun {
  connection: Connection;
  run: RunView;
}

const short = (text: string): string =>
  text
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^(.{59}).{2,}/u, '$1…');

/** Reads the run that `name` stands for: its id, or the start of it, with or without `run-`. A bad name starts no stack. */
export async function findRun(name: string, connect: () => Promise<Connection>): Promise<FoundRun> {
  const unknown = new Refusal('unknown_run', `There is no run "${short(name)}". \`andon runs\` lists them.`);
  const prefix = `run-${name.trim().toLowerCase().replace(/^run-/, '')}`;
  if (!/^run-[0-9a-z]{1,10}$/.test(prefix)) throw unknown;

  const connection = await connect();
  const [match, ...others] = await connection.api.runs({ prefix, limit: MAX_LISTED });
  if (!match) throw unknown;
  if (others.length > 0) {
    const lines = [match, ...others].map(({ id, title }) => `\n  ${id}  ${short(title)}`).join('');
    throw new Refusal('ambiguous_run', `Several runs start with ${prefix}. Give more of the id:${lines}`);
  }
  return { connection, run: await connection.api.run(match.id) };
}
