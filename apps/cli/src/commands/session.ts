import { Refusal } from '@andon/home';
import type { SessionView } from '@andon/protocol';
import type { Command } from 'commander';
import { connect } from '../connect';
import { colors, note, print, printJson } from '../terminal/output';
import { table } from '../terminal/table';
import { oneLine } from '../terminal/text';
import { ago } from '../terminal/units';
import { command, filled, JSON_OPTION, type JsonOption } from './define';

type Options = JsonOption & { actor?: string };

const row = ({ id, actor, name, role, method, startedAt }: SessionView): string[] =>
  [id, actor, name, role, method, ago(startedAt)].map((cell) => oneLine(cell));

const list = command('list', 'List who is signed in to the console', {
  examples: ['andon session list', 'andon session list --actor user:name@example.com'],
})
  .option('--actor <actor>', "only this actor's sessions", filled)
  .option(...JSON_OPTION)
  .action(async ({ actor, json }: Options) => {
    const { sessionViewSchema } = await import('@andon/protocol');
    const sessions = await (await connect()).api.get(sessionViewSchema.array(), 'sessions', { actor });
    if (json) return printJson(sessions);
    if (sessions.length === 0) return note(actor ? `${actor} has no session.` : 'Nobody is signed in.');
    const heading = ['ID', 'ACTOR', 'NAME', 'ROLE', 'METHOD', 'SIGNED IN'].map((name) => colors.dim(name));
    print(...table([heading, ...sessions.map(row)]));
  });

const end = command('end', 'Sign a browser out, or all of an actor', {
  more: 'Tokens that the person made stay: see `andon token revoke --created-by`.',
  examples: ['andon session end 4f7c2e9a1b03', 'andon session end --actor user:name@example.com'],
})
  .argument('[id]', 'as `andon session list` shows it', filled)
  .option('--actor <actor>', "end all of this actor's sessions", filled)
  .option(...JSON_OPTION)
  .action(async (id: string | undefined, { actor, json }: Options) => {
    const { sessionIdSchema, sessionViewSchema } = await import('@andon/protocol');
    if (!id === !actor) throw new Refusal('bad_usage', "Give either a session's id or --actor.");
    const problem = sessionIdSchema.optional().safeParse(id).error?.issues[0];
    if (problem) throw new Refusal('bad_usage', `A session's id ${problem.message}.`);
    const { api } = await connect();
    const ended = actor
      ? await api.send(sessionViewSchema.array(), 'DELETE', `sessions?actor=${encodeURIComponent(actor)}`, {})
      : [await api.send(sessionViewSchema, 'DELETE', `sessions/${id}`, {})];
    if (json) return printJson(ended);
    print(...ended.map((each) => oneLine(`Ended the session ${each.id} of ${each.actor}.`)));
  });

export const session: Command = command('session', 'List and end sign-ins to the console', {
  more: 'Only an admin can. Each subcommand takes --json.',
  examples: ['andon session list', 'andon session end --actor user:name@example.com'],
});
for (const subcommand of [list, end]) session.addCommand(subcommand);
