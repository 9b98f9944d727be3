import { Refusal } from '@andon/home';
import type { SessionView } from '@andon/protocol';
import type { Command } from 'commander';
import { withApi } from '../connect';
import { note, print, printJson } from '../terminal/output';
import { textTable } from '../terminal/table';
import { oneLine } from '../terminal/text';
import { ago } from '../terminal/units';
import { command, filled, JSON_OPTION, type JsonOption, withSubcommands } from './define';

type Options = JsonOption & { actor?: string };

const row = ({ id, actor, name, role, method, startedAt }: SessionView): string[] => [
  id,
  actor,
  name,
  role,
  method,
  ago(startedAt),
];

const list = command('list', 'List who is signed in to the console', {
  examples: ['andon session list', 'andon session list --actor user:name@example.com'],
})
  .option('--actor <actor>', "only this actor's sessions", filled)
  .option(...JSON_OPTION)
  .action(async ({ actor, json }: Options) => {
    const sessions = await withApi((api) => api.sessions(actor));
    if (json) return printJson(sessions);
    if (sessions.length === 0) return note(actor ? `${actor} has no session.` : 'Nobody is signed in.');
    print(...textTable(['ID', 'ACTOR', 'NAME', 'ROLE', 'METHOD', 'SIGNED IN'], sessions.map(row)));
  });

const end = command('end', "Sign out one browser, or all of an actor's", {
  more: 'Tokens that the person made stay: see `andon token revoke --created-by`.',
  examples: ['andon session end 4f7c2e9a1b03', 'andon session end --actor user:name@example.com'],
})
  .argument('[id]', "the session's id, as `andon session list` shows it", filled)
  .option('--actor <actor>', "end all of this actor's sessions", filled)
  .option(...JSON_OPTION)
  .action(async (id: string | undefined, { actor, json }: Options) => {
    const { sessionIdSchema } = await import('@andon/protocol');
    if (!id === !actor) throw new Refusal('bad_usage', "Give either a session's id or --actor.");
    const problem = sessionIdSchema.optional().safeParse(id).error?.issues[0];
    if (problem) throw new Refusal('bad_usage', `A session's id ${problem.message}.`);
    const ended = await withApi(async (api) => (id ? [await api.endSession(id)] : api.endSessionsOf(actor ?? '')));
    if (json) return printJson(ended);
    print(...ended.map((each) => oneLine(`Ended the session ${each.id} of ${each.actor}.`)));
  });

export const session: Command = withSubcommands(
  command('session', 'List and end sign-ins to the console', {
    more: 'Only an admin can. Each subcommand takes --json.',
    examples: ['andon session list', 'andon session end --actor user:name@example.com'],
  }),
  [list, end],
);
