import { EXIT, readTextFile, Refusal } from '@andon/home';
import type { AuditFilter, AuditStatus } from '@andon/protocol';
import { Option, type Command } from 'commander';
import { connect, findRun, withApi } from '../connect';
import { signingLine, statementLines, verdictLines } from '../terminal/audit';
import { printEventTable } from '../terminal/events';
import { byteWriter, note, print, printJson } from '../terminal/output';
import { textTable } from '../terminal/table';
import { inert, inertJson, oneLine } from '../terminal/text';
import {
  command,
  filled,
  JSON_OPTION,
  type JsonOption,
  repeatable,
  RUN_ARGUMENT,
  wholeNumber,
  withSubcommands,
} from './define';

const KEY_OPTION = ['--key <file>', 'the public key, as `andon audit key` printed it', filled] as const;
const REASON_OPTION = ['--reason <text>', 'your reason, which stays in the log permanently', filled] as const;
type Reason = JsonOption & { reason: string };
type QueryOptions = AuditFilter & JsonOption & { limit?: number; format?: 'table' | 'jsonl' | 'csv' };
type VerifyOptions = JsonOption & { key: string; earlier?: string[]; epoch?: number };

const client = (): Promise<typeof import('@andon/client/audit')> => import('@andon/client/audit');

function reportSigning(status: AuditStatus, json?: boolean): void {
  if (status.contradiction) process.exitCode = EXIT.failed;
  if (json) printJson(status);
  else print(signingLine(status));
}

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
  .action(async (options: QueryOptions) => {
    const { json, format = json ? 'jsonl' : 'table', limit } = options;
    const filter = (await import('./audit-filter')).filterOf(options);
    const { connection, run } = options.run
      ? await findRun(options.run)
      : { connection: await connect(), run: undefined };
    const query = { ...filter, run: run?.id, last: limit, format: format === 'csv' ? 'csv' : 'jsonl' };
    const bytes = connection.api.download('audit/events/download', query);
    if (format === 'table') return printEventTable(bytes);
    const write = byteWriter();
    for await (const chunk of bytes) await write(chunk);
  });

const exportLog = command('export', 'Print the whole log with its signed checkpoints, as JSON Lines', {
  more: 'It exits with 1 if the log contradicts a checkpoint. The export is then whole, and does not verify.',
  examples: ['andon audit export > log.jsonl'],
})
  .option(JSON_OPTION[0], 'changes nothing: an export is always JSON Lines')
  .action(async () => {
    const problem = await withApi(async (api) => (await client()).exportLog(api, byteWriter()));
    if (!problem) return;
    note(problem);
    process.exitCode = EXIT.failed;
  });

const key = command('key', 'Print the public key that signs checkpoints and attestations', {
  examples: ['andon audit key > andon.pub'],
})
  .option(...JSON_OPTION)
  .action(async ({ json }: JsonOption) => {
    const found = await withApi((api) => api.auditKey());
    return json ? printJson(found) : print(inert(found.publicKey).trimEnd());
  });

const verify = command('verify', 'Check an export without a server, and name its first bad event', {
  more: 'Exit codes: 0 it verifies, 1 it does not, 2 bad usage.',
  examples: [
    'andon audit verify log.jsonl --key andon.pub',
    'andon audit verify log.jsonl --key andon.pub --earlier last-month.jsonl',
  ],
})
  .argument('<file>', 'the export, or - for standard input')
  .requiredOption(...KEY_OPTION)
  .option('--earlier <file>', 'an earlier export or checkpoint that this one must continue (repeatable)', repeatable)
  .option('--epoch <number>', 'accept that the log was signed anew, up to this epoch', wholeNumber(1, 1e9))
  .option(...JSON_OPTION)
  .action(async (file: string, { key: keyFile, earlier = [], epoch, json }: VerifyOptions) => {
    if ([file, keyFile, ...earlier].filter((name) => name === '-').length > 1) {
      throw new Refusal('bad_usage', 'Only one file can come from standard input.');
    }
    const { readKeyFile, verifyFile } = await client();
    // By default V8 lets garbage grow to several times what is live.
    (await import('node:v8')).setFlagsFromString('--heap-growing-percent=30');
    const key = await readKeyFile(keyFile);
    const verdict = await verifyFile(file, key, earlier, epoch);
    if (!verdict.ok) process.exitCode = EXIT.failed;
    return json ? printJson({ ...verdict, keyId: key.id }) : print(...verdictLines(verdict, key.id));
  });

const checkpoint = command('checkpoint', 'Print a signed checkpoint over the log so far', {
  more: 'Keep it where the operators cannot reach it, and give it to `verify --earlier`.',
  examples: ['andon audit checkpoint >> checkpoints.jsonl'],
})
  .option(JSON_OPTION[0], 'changes nothing: a checkpoint is always JSON')
  .action(async () => print(inertJson(await withApi((api) => api.checkpoint()))));

const attest = command('attest', "Print the signed in-toto statement on a run's ready commit", {
  examples: ['andon audit attest run-4f7c2e9a1b > attestation.json', 'andon audit attest 4f7 --statement'],
})
  .argument(...RUN_ARGUMENT)
  .option('--statement', 'print the statement for reading, without its DSSE envelope')
  .option(JSON_OPTION[0], 'changes nothing: an attestation is always JSON')
  .action(async (name: string, { statement }: { statement?: boolean }) => {
    const { connection, run } = await findRun(name);
    const { failIfAbsent } = await client();
    const envelope = await connection.api.attestation('runs', run.id).catch(failIfAbsent);
    if (!statement) return print(inertJson(envelope));
    printJson((await import('@andon/audit')).parseJson(Buffer.from(envelope.payload, 'base64').toString()));
  });

const check = command('check', 'Refuse a commit that has no attestation from this key', {
  more: 'In CI, set ANDON_URL and ANDON_TOKEN. It waits for a delivery that is under way. Exit codes: 0 attested, 1 refused or not known, 2 bad usage.',
  examples: ['andon audit check --key andon.pub', 'andon audit check "$HEAD_SHA" --key andon.pub'],
})
  .argument('[commit]', 'a commit id, or a revision of the repository in this folder', filled, 'HEAD')
  .requiredOption(...KEY_OPTION)
  .option('--attestation <file>', 'check this envelope, and ask no server', filled)
  .option(...JSON_OPTION)
  .action(async (revision: string, options: JsonOption & { key: string; attestation?: string }) => {
    const { awaitAttestation, commitOf, readKeyFile, requireAttested } = await client();
    const [key, commit] = [await readKeyFile(options.key), await commitOf(revision)];
    const onWait = (): void => note('Andon is still delivering this commit. Waiting for its attestation.');
    const envelope = options.attestation
      ? (await import('@andon/audit')).parseJson(await readTextFile(options.attestation, 'attestation'))
      : await withApi((api) => awaitAttestation(api, commit, onWait));
    const statement = requireAttested(envelope, key, commit);
    return options.json ? printJson({ ok: true, commit, statement }) : print(...statementLines(statement));
  });

const artifacts = command('artifacts', "List the artifacts that a run's events name", {
  examples: ['andon audit artifacts run-4f7c2e9a1b'],
})
  .argument(...RUN_ARGUMENT)
  .option(...JSON_OPTION)
  .action(async (name: string, { json }: JsonOption) => {
    const { connection, run } = await findRun(name);
    const artifacts = await connection.api.artifactsOf(run.id);
    if (json) return printJson({ id: run.id, artifacts });
    const rows = artifacts.map((each) => [
      each.hash,
      each.kind,
      each.node ?? '',
      each.purgedAt ? 'purged' : `${each.sizeBytes}`,
    ]);
    print(...textTable(['HASH', 'KIND', 'STEP', 'BYTES'], rows));
  });

const purge = command('purge', "Permanently delete an artifact's content (admin)", {
  more: 'The purge is an event, and the log still verifies.',
  examples: ['andon audit purge "$HASH" --reason "The ticket held a home address"'],
})
  .argument('<hash>', 'the whole hash, from `andon audit artifacts RUN`')
  .requiredOption(...REASON_OPTION)
  .option(...JSON_OPTION)
  .action(async (hash: string, { reason, json }: Reason) => {
    if (!(await import('@andon/run')).hashSchema.safeParse(hash).success) {
      throw new Refusal('bad_usage', 'Give the whole hash, as `andon audit artifacts RUN` prints it.');
    }
    const purged = await withApi((api) => api.purge(hash, reason));
    if (json) return printJson(purged);
    print(
      purged.alreadyPurged ? `${hash} was purged at ${oneLine(purged.purgedAt)}.` : `Purged ${hash}.`,
      purged.sharedChunks > 0
        ? `${purged.sharedChunks} of its parts stay, because another artifact holds the same bytes.`
        : 'Backups, and other artifacts that quote it, are not changed.',
    );
  });

const sql = command('sql', 'Print a connection URL that can only read the audit views (admin)', {
  more: 'Each call sets a new password, and the one before stops working.',
  examples: ['psql "$(andon audit sql)" -c "SELECT * FROM audit_runs"'],
})
  .option(...JSON_OPTION)
  .action(async ({ json }: JsonOption) => {
    const reader = await withApi((api) => api.createSqlReader());
    if (json) return printJson(reader);
    print(oneLine(reader.url));
    note(
      `It can read ${reader.views.join(', ')}. The password is not shown again, and any earlier one no longer works.`,
    );
  });

const status = command('status', 'Say how far the log is signed', {
  more: 'It exits with 1 if signing has stopped.',
  examples: ['andon audit status'],
})
  .option(...JSON_OPTION)
  .action(async ({ json }: JsonOption) => reportSigning(await withApi((api) => api.auditStatus()), json));

const restart = command('restart', 'Sign the log anew after a restore or a change of key (admin)', {
  more: 'Every later export says so, and verifies only with --epoch.',
  examples: ['andon audit restart --reason "Restored the backup of 3 March"'],
})
  .requiredOption(...REASON_OPTION)
  .option(...JSON_OPTION)
  .action(async ({ reason, json }: Reason) => reportSigning(await withApi((api) => api.restartSigning(reason)), json));

export const audit: Command = withSubcommands(
  command('audit', 'Query, export and verify the log', {
    more: 'Each command takes --json.',
    examples: [
      'andon audit query --type run.readied --since 7d',
      'andon audit export > log.jsonl && andon audit key > andon.pub',
      'andon audit verify log.jsonl --key andon.pub',
    ],
  }),
  [query, exportLog, key, verify, checkpoint, attest, check, artifacts, purge, sql, status, restart],
);
