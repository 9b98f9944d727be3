import {
  checkAttestation,
  parseJson,
  type PublicKey,
  readPublicKey,
  type Statement,
  type Verdict,
  verifyExport,
} from '@andon/audit';
import { codeOf, EXIT, messageOf, readTextFile, Refusal } from '@andon/home';
import { commitSchema } from '@andon/run';
import { createReadStream } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Api } from './api';

/** Far above any event, which must fit in one message on the bus. */
const MAX_LINE_CHARACTERS = 16 * 2 ** 20;
/** Enough for an export's last line, which is a signed end or a refusal. */
const TAIL_BYTES = 8192;
const DELIVERY_MS = 5 * 60_000;
const POLL_MS = 1000;

const lastLineSchema = z.union([z.object({ refusal: z.string() }), z.object({ end: z.object({}) })]);

export async function readKeyFile(path: string): Promise<PublicKey> {
  const key = readPublicKey(await readTextFile(path, 'key file'));
  if (key) return key;
  throw new Refusal('bad_key', `${path} holds no Ed25519 public key. Make it with \`andon audit key > FILE\`.`);
}

/** The lines of a file, or of standard input for `-`, in bounded memory. */
async function* linesOfFile(path: string): AsyncIterable<string> {
  let rest = '';
  try {
    for await (const text of (path === '-' ? process.stdin : createReadStream(path)).setEncoding('utf8')) {
      const [first = '', ...others] = (text as string).split('\n');
      const lines = [rest + first, ...others];
      rest = lines.pop() ?? '';
      if (rest.length > MAX_LINE_CHARACTERS) {
        throw new Refusal('bad_file', `${path} has a line of over 16 MB, so it is not an export.`, EXIT.failed);
      }
      for (const line of lines) yield line;
    }
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const cause =
      codeOf(error) === 'ENOENT' ? 'does not exist. Check the path' : `cannot be read (${messageOf(error)})`;
    throw new Refusal('bad_file', `${path} ${cause}.`);
  }
  yield rest;
}

export function verifyFile(file: string, key: PublicKey, earlierFiles: string[], epoch?: number): Promise<Verdict> {
  const earlier = earlierFiles.map((name) => ({ name, lines: linesOfFile(name) }));
  return verifyExport(linesOfFile(file), { key, earlier, epoch });
}

/** Hands the whole export to `write`. Returns why it will not verify, if its last line shows that. */
export async function exportLog(api: Api, write: (chunk: Buffer) => Promise<void>): Promise<string | undefined> {
  let tail = Buffer.alloc(0);
  for await (const chunk of api.download('audit/export')) {
    tail = Buffer.concat([tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
    await write(chunk);
  }
  const { data: last } = lastLineSchema.safeParse(parseJson(tail.toString().trimEnd().split('\n').at(-1) ?? ''));
  if (!last) return 'The export has no signed end. Run it again.';
  return 'refusal' in last ? `This export will not verify. ${last.refusal}` : undefined;
}

/** That there is no attestation is an answer, and no mistake of the caller's. */
export function failIfAbsent(error: unknown): never {
  const known =
    error instanceof Refusal && /^(no_attestation|being_delivered|not_attestable|log_contradicted)$/.test(error.code);
  throw known ? new Refusal(error.code, error.message, EXIT.failed) : error;
}

/** A whole commit id as it is, or what git makes of a revision in the current folder. */
export async function commitOf(revision: string): Promise<string> {
  if (commitSchema.safeParse(revision.toLowerCase()).success) return revision.toLowerCase();
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`];
  const { stdout } = await (await import('execa')).execa('git', args, { reject: false });
  if (commitSchema.safeParse(stdout).success) return stdout;
  const name = JSON.stringify(revision.slice(0, 60));
  throw new Refusal('bad_usage', `There is no commit ${name} in this folder's repository. Give the whole commit id.`);
}

/** Waits for a delivery that is under way, and calls `onWait` once if it must. */
export async function awaitAttestation(api: Api, commit: string, onWait: () => void): Promise<unknown> {
  for (let waitedMs = 0; ; waitedMs += POLL_MS) {
    try {
      return await api.attestation('commits', commit);
    } catch (error) {
      const isUnderWay = error instanceof Refusal && error.code === 'being_delivered';
      if (!isUnderWay || waitedMs >= DELIVERY_MS) failIfAbsent(error);
    }
    if (waitedMs === 0) onWait();
    await sleep(POLL_MS);
  }
}

export function requireAttested(envelope: unknown, key: PublicKey, commit: string): Statement {
  const checked = checkAttestation(envelope, key, commit);
  if (!('problem' in checked)) return checked.content;
  throw new Refusal('bad_attestation', `${commit} is refused: the attestation ${checked.problem}.`, EXIT.failed);
}
