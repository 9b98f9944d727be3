import { checkAttestation, envelopeSchema, parseJson, type Statement } from '@andon/audit';
import { EXIT, Refusal } from '@andon/home';
import { commitSchema } from '@andon/run';
import { execa } from 'execa';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from '../connect';
import type { JsonOption } from '../commands/define';
import { findRun } from '../runs/find-run';
import { readTextFile } from '../runs/text-file';
import { colors, note, print, printJson } from '../terminal/output';
import { table } from '../terminal/table';
import { clip, inertJson, oneLine } from '../terminal/text';
import { readKeyFile } from './files';

const DELIVERY_MS = 5 * 60_000;
const POLL_MS = 1000;

/** That there is none is an answer, and no mistake of the caller's. */
function absent(error: unknown): never {
  const known =
    error instanceof Refusal && /^(no_attestation|being_delivered|not_attestable|log_contradicted)$/.test(error.code);
  throw known ? new Refusal(error.code, error.message, EXIT.failed) : error;
}

export async function attest(name: string, { statement }: { statement?: boolean }): Promise<void> {
  const { connection, run } = await findRun(name);
  const envelope = await connection.api.get(envelopeSchema, `runs/${run.id}/attestation`, {}).catch(absent);
  if (statement) printJson(parseJson(Buffer.from(envelope.payload, 'base64').toString()));
  else print(inertJson(envelope));
}

async function commitOf(revision: string): Promise<string> {
  if (commitSchema.safeParse(revision.toLowerCase()).success) return revision.toLowerCase();
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`];
  const { stdout } = await execa('git', args, { reject: false });
  if (commitSchema.safeParse(stdout).success) return stdout;
  const message = `Git knows no commit "${clip(oneLine(revision), 60)}" in this folder. Give the whole commit id.`;
  throw new Refusal('bad_usage', message);
}

async function envelopeFor(commit: string, file?: string): Promise<unknown> {
  if (file) return parseJson(await readTextFile(file, 'attestation'));
  const { api } = await connect();
  for (let waitedMs = 0; ; waitedMs += POLL_MS) {
    try {
      return await api.get(envelopeSchema, `commits/${commit}/attestation`, {});
    } catch (error) {
      if (!(error instanceof Refusal && error.code === 'being_delivered') || waitedMs >= DELIVERY_MS) absent(error);
    }
    if (waitedMs === 0) note('Andon is still delivering this commit. Waiting for its attestation.');
    await sleep(POLL_MS);
  }
}

function describe({ predicate }: Statement): string[] {
  const facts = {
    Run: predicate.run,
    Base: predicate.baseCommit,
    Workflow: predicate.workflow.name,
    Checks: predicate.checks.map(({ command }) => command).join(', '),
    Verdicts: predicate.verdicts.map(({ node, outcome }) => `${node} ${outcome}`).join(', '),
  };
  const rows = Object.entries(facts).map(([name, value]) => [colors.dim(name), oneLine(value)]);
  return [`${colors.green('Attested')}: ${predicate.commit}`, ...table(rows)];
}

export async function check(
  revision: string,
  options: JsonOption & { key: string; attestation?: string },
): Promise<void> {
  const key = await readKeyFile(options.key);
  const commit = await commitOf(revision);
  const checked = checkAttestation(await envelopeFor(commit, options.attestation), key, commit);
  if ('problem' in checked) {
    throw new Refusal('bad_attestation', `${commit} is refused: the attestation ${checked.problem}.`, EXIT.failed);
  }
  if (options.json) printJson({ ok: true, commit, statement: checked.content });
  else print(...describe(checked.content));
}
