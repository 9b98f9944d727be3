import { Refusal } from '@andon/home';
import type { TokenView } from '@andon/protocol';
import type { Command } from 'commander';
import { withApi } from '../connect';
import { note, print, printJson } from '../terminal/output';
import { textTable } from '../terminal/table';
import { oneLine } from '../terminal/text';
import { ago } from '../terminal/units';
import { command, filled, JSON_OPTION, type JsonOption, oneOf, wholeNumber, withSubcommands } from './define';

const NAME_ARGUMENT = ['<name>', "the token's name: lower-case letters, digits and . _ @ -"] as const;

const CREATED_BY_OPTION = [
  '--created-by <actor>',
  'the tokens that this actor made, and those made with them',
  filled,
] as const;

type Selection = JsonOption & { createdBy?: string };

const dayOf = (time: string): string => oneLine(time.slice(0, 10));

async function checkName(name: string): Promise<void> {
  const problem = (await import('@andon/protocol')).tokenNameSchema.safeParse(name).error?.issues[0];
  if (problem) throw new Refusal('bad_usage', `A token's name ${problem.message}.`);
}

const create = command('create', 'Create an API token, and print it once', {
  more: 'Events name its holder token:NAME. Only an admin can create one.',
  examples: ['andon token create nightly-ci --role operator', 'andon token create auditor --role viewer --days 7'],
})
  .argument(...NAME_ARGUMENT)
  .requiredOption('--role <role>', 'what it may do: viewer, operator or admin')
  .option('--days <number>', 'days until it expires (default: 90)', wholeNumber(1, 3650))
  .option(...JSON_OPTION)
  .action(async (name: string, { role, days, json }: JsonOption & { role: string; days?: number }) => {
    const { ACCESS_ROLES } = await import('@andon/protocol');
    await checkName(name);
    const request = { name, role: oneOf('role', ACCESS_ROLES, role), days };
    const made = await withApi((api) => api.createToken(request));
    if (json) return printJson(made);
    note(`The ${role} token "${name}" works until ${dayOf(made.expiresAt)}. Copy it now: it is not shown again.`);
    print(oneLine(made.token));
  });

const row = ({ name, role, state, expiresAt, lastUsedAt, createdBy, creators = [createdBy] }: TokenView): string[] => [
  name,
  role,
  state,
  dayOf(expiresAt),
  lastUsedAt ? ago(lastUsedAt) : 'never',
  creators.join(' > '),
];

const list = command('list', 'List API tokens', {
  examples: ['andon token list', 'andon token list --created-by user:name@example.com'],
})
  .option(...CREATED_BY_OPTION)
  .option(...JSON_OPTION)
  .action(async ({ createdBy, json }: Selection) => {
    const tokens = await withApi((api) => api.tokens(createdBy));
    if (json) return printJson(tokens);
    if (tokens.length === 0 && createdBy) return note(`No token comes from ${createdBy}.`);
    if (tokens.length === 0) return note('No tokens yet. Make one with `andon token create NAME --role ROLE`.');
    print(...textTable(['NAME', 'ROLE', 'STATE', 'EXPIRES', 'LAST USED', 'CREATED BY'], tokens.map(row)));
  });

const revoke = command('revoke', "Revoke an API token, or all of an actor's", {
  more: 'It stops at once, and so does every browser that it signed in.',
  examples: ['andon token revoke nightly-ci', 'andon token revoke --created-by user:name@example.com'],
})
  .argument('[name]', NAME_ARGUMENT[1])
  .option(...CREATED_BY_OPTION)
  .option(...JSON_OPTION)
  .action(async (name: string | undefined, { createdBy, json }: Selection) => {
    if (name !== undefined) await checkName(name);
    if (!name === !createdBy) throw new Refusal('bad_usage', "Give either a token's name or --created-by.");
    const revoked = await withApi<TokenView | TokenView[]>((api) =>
      name ? api.revokeToken(name) : api.revokeTokensOf(createdBy ?? ''),
    );
    if (json) return printJson(revoked);
    print(...[revoked].flat().map((each) => oneLine(`Revoked the token "${each.name}".`)));
  });

const link = command('link', 'Print a link that signs you in to the console', {
  more: 'It works once, within ten minutes, and gives the role of the token that the command uses.',
  examples: ['andon token link', 'xdg-open "$(andon token link)"'],
})
  .option(...JSON_OPTION)
  .action(async ({ json }: JsonOption) => {
    const made = await withApi((api) => api.signInLink());
    if (json) return printJson(made);
    print(oneLine(made.url));
  });

export const token: Command = withSubcommands(
  command('token', 'Manage API tokens, and sign in to the console', {
    more: 'The CLI uses a token when ANDON_URL and ANDON_TOKEN are set. Each subcommand takes --json.',
    examples: ['andon token create nightly-ci --role operator', 'andon token link'],
  }),
  [create, list, revoke, link],
);
