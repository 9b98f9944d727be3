import { Option, type Command } from 'commander';
import type { QueryOptions } from '../audit/query';
import type { VerifyOptions } from '../audit/verify';
import { command, filled, JSON_OPTION, type JsonOption, RUN_ARGUMENT, wholeNumber } from './define';

const KEY_OPTION = ['--key <file>', 'the public key, as `andon audit key` printed it', filled] as const;
const REASON_OPTION = ['--reason <text>', 'why; it stays in the log for good', filled] as const;
type Reason = JsonOption & { reason: string };

const query = command('query', 'Search the log', {
  more: 'Filters combine. A time is a date or a date and time, in UTC unless it names a zone, or an age such as 36h or 7d.',
  examples: [
    'andon audit query --project shop --type guard.refused --since 7d',
    'andon audit query --commit 4f7c2e9 --format csv > events.csv',
  ],
})
  .option('--run <run>', RUN_ARGUMENT[1], filled)
  .option('--project <name>', "the events of this project's runs", filled)
  .option('--actor <actor>', 'who did it, such as user:local or engine', filled)
  .option('--type <type>', 'a type such as run.readied, or a family such as "run.*"', filled)
  .option('--commit <commit>', 'the events of runs that started from this commit, made it or judged it', filled)
  .option('--since <time>', 'from this time on', filled)
  .option('--until <time>', 'before this time, or to the end of this date', filled)
  .option('--limit <count>', 'only this many of the newest matches', wholeNumber(1, 1e9))
  .addOption(new Option('--format <format>', 'how to print (default: table)').choices(['table', 'jsonl', 'csv']))
  .addOption(new Option('--json', 'the same as --format jsonl').conflicts('format'))
  .action(async (options: QueryOptions) => (await import('../audit/query')).query(options));

const exportLog = command('export', 'Print the whole log with its signed checkpoints, as JSON Lines', {
  more: 'It exits with 1 if the log contradicts a checkpoint. The export is then whole, and does not verify.',
  examples: ['andon audit export > log.jsonl'],
})
  .option(JSON_OPTION[0], 'changes nothing: an export is always JSON Lines')
  .action(async () => (await import('../audit/export')).printExport());

const key = command('key', 'Print the public key that signs checkpoints and attestations', {
  examples: ['andon audit key > andon.pub'],
})
  .option(...JSON_OPTION)
  .action(async (options: JsonOption) => (await import('../audit/signing')).printKey(options));

const verify = command('verify', 'Check an export without a server, and name its first bad event', {
  more: 'Exit codes: 0 it verifies, 1 it does not, 2 bad usage.',
  examples: [
    'andon audit verify log.jsonl --key andon.pub',
    'andon audit verify log.jsonl --key andon.pub --earlier last-month.jsonl',
  ],
})
  .argument('<file>', 'the export, or - for standard input')
  .requiredOption(...KEY_OPTION)
  .option(
    '--earlier <file>',
    'an earlier export or checkpoint that this one must continue (repeatable)',
    (file: string, files: string[] = []) => [...files, filled(file)],
  )
  .option('--epoch <number>', 'accept that the log was signed anew, up to this epoch', wholeNumber(1, 1e9))
  .option(...JSON_OPTION)
  .action(async (file: string, options: VerifyOptions) => (await import('../audit/verify')).verify(file, options));

const checkpoint = command('checkpoint', 'Print a signed checkpoint over the log so far', {
  more: 'Keep it where the operators cannot reach it, and give it to `verify --earlier`.',
  examples: ['andon audit checkpoint >> checkpoints.jsonl'],
})
  .option(JSON_OPTION[0], 'changes nothing: a checkpoint is always JSON')
  .action(async () => (await import('../audit/signing')).printCheckpoint());

const attest = command('attest', "Print the signed in-toto statement on a run's ready commit", {
  examples: ['andon audit attest run-4f7c2e9a1b > attestation.json', 'andon audit attest 4f7 --statement'],
})
  .argument(...RUN_ARGUMENT)
  .option('--statement', 'print the statement for reading, without its DSSE envelope')
  .option(JSON_OPTION[0], 'changes nothing: an attestation is always JSON')
  .action(async (name: string, options: { statement?: boolean }) =>
    (await import('../audit/attestation')).attest(name, options),
  );

const check = command('check', 'Refuse a commit that has no attestation from this key', {
  more: 'In CI, set ANDON_URL and ANDON_TOKEN. It waits for a delivery that is under way. Exit codes: 0 attested, 1 refused or not known, 2 bad usage.',
  examples: ['andon audit check --key andon.pub', 'andon audit check "$HEAD_SHA" --key andon.pub'],
})
  .argument('[commit]', 'a commit id, or a revision of the repository in this folder', filled, 'HEAD')
  .requiredOption(...KEY_OPTION)
  .option('--attestation <file>', 'check this envelope, and ask no server', filled)
  .option(...JSON_OPTION)
  .action(async (revision: string, options: JsonOption & { key: string; attestation?: string }) =>
    (await import('../audit/attestation')).check(revision, options),
  );

const artifacts = command('artifacts', "List the artifacts that a run's events name", {
  examples: ['andon audit artifacts run-4f7c2e9a1b'],
})
  .argument(...RUN_ARGUMENT)
  .option(...JSON_OPTION)
  .action(async (name: string, options: JsonOption) => (await import('../audit/artifacts')).list(name, options));

const purge = command('purge', "Delete an artifact's content for good (admin)", {
  more: 'The purge is an event, and the log still verifies.',
  examples: ['andon audit purge "$HASH" --reason "The ticket held a home address"'],
})
  .argument('<hash>', 'the whole hash, from `andon audit artifacts RUN`')
  .requiredOption(...REASON_OPTION)
  .option(...JSON_OPTION)
  .action(async (hash: string, options: Reason) => (await import('../audit/artifacts')).purge(hash, options));

const sql = command('sql', 'Print a connection URL that can only read the audit views (admin)', {
  more: 'Each call sets a new password, which ends the one before.',
  examples: ['psql "$(andon audit sql)" -c "SELECT * FROM audit_runs"'],
})
  .option(...JSON_OPTION)
  .action(async (options: JsonOption) => (await import('../audit/query')).printReader(options));

const status = command('status', 'Say how far the log is signed', {
  more: 'It exits with 1 if signing has stopped.',
  examples: ['andon audit status'],
})
  .option(...JSON_OPTION)
  .action(async (options: JsonOption) => (await import('../audit/signing')).printStatus(options));

const restart = command('restart', 'Sign the log anew after a restore or a change of key (admin)', {
  more: 'Every later export says so, and verifies only with --epoch.',
  examples: ['andon audit restart --reason "Restored the backup of 3 March"'],
})
  .requiredOption(...REASON_OPTION)
  .option(...JSON_OPTION)
  .action(async (options: Reason) => (await import('../audit/signing')).restart(options));

export const audit: Command = command('audit', 'Query, export and verify the log', {
  more: 'Each command takes --json.',
  examples: [
    'andon audit query --type run.readied --since 7d',
    'andon audit export > log.jsonl && andon audit key > andon.pub',
    'andon audit verify log.jsonl --key andon.pub',
  ],
});

for (const each of [query, exportLog, key, verify, checkpoint, attest, check, artifacts, purge, sql, status, restart]) {
  audit.addCommand(each);
}
