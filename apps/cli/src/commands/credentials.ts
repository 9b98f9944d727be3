import { readTextFile, Refusal } from '@andon/home';
import type { CredentialView } from '@andon/protocol';
import type { Command } from 'commander';
import { withApi } from '../connect';
import { note, print, printJson } from '../terminal/output';
import { textTable } from '../terminal/table';
import { oneLine } from '../terminal/text';
import { ago } from '../terminal/units';
import { command, filled, JSON_OPTION, type JsonOption, withSubcommands } from './define';

const NAME_ARGUMENT = [
  '<name>',
  "the credential's name, such as ANTHROPIC_API_KEY, from `andon credentials list`",
] as const;
const NO_VALUE_AS_ARGUMENT =
  'Give only the name, such as GITHUB_TOKEN. Other users can see arguments, so the value comes from standard input or --file.';

/** What was given is neither repeated nor sent, as it may be the value. */
function checkName(name: string): void {
  if (!/^[A-Z][A-Z_]{0,63}$/.test(name)) throw new Refusal('bad_usage', NO_VALUE_AS_ARGUMENT);
}

async function readValue(name: string, file = '-'): Promise<string> {
  if (file !== '-' || !process.stdin.isTTY) return readTextFile(file, 'credential');
  // The other lines of a pasted key would go to the shell.
  if (name.endsWith('PRIVATE_KEY')) throw new Refusal('bad_usage', `${name} has several lines. Give it with --file.`);
  return (await import('../terminal/hidden-line')).readHiddenLine(`Value of ${name} (not shown): `);
}

const set = command('set', 'Store a credential, or replace it', {
  more: 'The value comes from a prompt, standard input or --file. Services use it from their next call on.',
  examples: [
    'andon credentials set ANTHROPIC_API_KEY',
    'gh auth token | andon credentials set GITHUB_TOKEN',
    'andon credentials set GITHUB_APP_PRIVATE_KEY --file app.pem',
  ],
})
  .argument(...NAME_ARGUMENT)
  .option('--file <path>', 'read the value from this file', filled)
  .option(...JSON_OPTION)
  .action(async (name: string, { file, json }: JsonOption & { file?: string }, { args }: Command) => {
    if (args.length > 1) throw new Refusal('bad_usage', NO_VALUE_AS_ARGUMENT);
    checkName(name);
    const value = await readValue(name, file);
    if (value.trim() === '') throw new Refusal('bad_credential', 'The value is empty. Nothing was stored.');
    const stored = await withApi((api) => api.storeCredential(name, value));
    if (json) return printJson(stored);
    print(`Stored ${name}, for ${oneLine(stored.holders.join(', '))}.`);
  });

function row({ name, state, updatedAt, updatedBy, purpose }: CredentialView): string[] {
  const changed = updatedAt ? `${ago(updatedAt)} by ${updatedBy}` : '';
  return [name, state, changed, purpose];
}

const list = command('list', 'Show which credentials are set', { examples: ['andon credentials list'] })
  .option(...JSON_OPTION)
  .action(async ({ json }: JsonOption) => {
    const { CREDENTIALS_KEY } = await import('@andon/protocol');
    const all = await withApi((api) => api.credentials());
    if (json) return printJson(all);
    print(...textTable(['NAME', 'STATE', 'CHANGED', 'FOR'], all.map(row)));
    if (all.some(({ state }) => state === 'unreadable')) {
      const { file, variable } = CREDENTIALS_KEY;
      note(`An unreadable credential is not used. Restore ${file} or ${variable}, or remove it and store it again.`);
    }
  });

const remove = command('remove', 'Remove a stored credential', { examples: ['andon credentials remove GITHUB_TOKEN'] })
  .argument(...NAME_ARGUMENT)
  .option(...JSON_OPTION)
  .action(async (name: string, { json }: JsonOption) => {
    checkName(name);
    const left = await withApi((api) => api.removeCredential(name));
    if (json) return printJson(left);
    print(`Removed ${name}.${left.state === 'environment' ? " The one in Andon's environment applies again." : ''}`);
  });

export const credentials: Command = withSubcommands(
  command('credentials', 'Store keys for models, forges and Slack', {
    more: 'Only an admin can. They are encrypted, and no command shows them again. Each subcommand takes --json.',
    examples: ['andon credentials set ANTHROPIC_API_KEY', 'andon credentials list'],
  }),
  [set, list, remove],
);
// So that `set` can say where the value goes. Set late, because the program's settings overwrite a command's own.
credentials.hook('preSubcommand', () => void set.allowExcessArguments());
