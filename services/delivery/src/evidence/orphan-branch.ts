import { log } from '@andon/bus';
import { EXTENSIONS, type MediaType } from '@andon/browser/evidence';
import { type Git, GitError, type Remote } from '@andon/git';
import type { Artifacts, Evidence } from '@andon/run';
import { Readable } from 'node:stream';
import pRetry from 'p-retry';

/** Marks a branch as the evidence's own, so that a wrong name can never put pictures in place of a project's files. */
const MARKER = 'ANDON-EVIDENCE.md';
const MARKER_TEXT =
  "Screenshots for Andon's pull requests. Each commit holds one run's, and comments link to the commit.\n";

const IDENTITY = ['-c', 'user.name=Andon', '-c', 'user.email=andon@localhost'];

interface Pictures {
  branch: string;
  runId: string;
  pictures: readonly Evidence[];
}

type Pushed = { commit: string } | { refusal: string };

export const pathOf = ({ artifact, mediaType }: Evidence): string =>
  `${artifact}.${EXTENSIONS[mediaType as MediaType]}`;

/** Nothing is forced, so of two deliveries at once one tries again. */
export async function commitPictures(remote: Remote, added: Pictures, artifacts: Artifacts): Promise<Pushed> {
  const shouldRetry = ({ error }: { error: Error }): boolean => error instanceof GitError;
  try {
    const attempt = async (): Promise<Pushed> => push(await remote.signedIn(), added, artifacts);
    return await pRetry(attempt, { retries: 4, minTimeout: 200, randomize: true, shouldRetry });
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    log.warn({ runId: added.runId }, error.message);
    return { refusal: `The branch \`${added.branch}\` could not be pushed. The delivery service's log has the cause.` };
  }
}

/** A commit's tree has one run's pictures alone, so that what has to be fetched never grows. */
async function push(git: Git, { branch, runId, pictures }: Pictures, artifacts: Artifacts): Promise<Pushed> {
  const ref = `refs/heads/${branch}`;
  const listed = (await git.text(['ls-remote', 'origin', ref])).split('\n').map((line) => line.split('\t'));
  const exists = listed.some(([, name]) => name === ref);
  if (exists) await git.text(['fetch', '--quiet', '--no-tags', '--depth=1', 'origin', `+${ref}:refs/andon/evidence`]);
  const tip = exists ? await git.text(['rev-parse', 'refs/andon/evidence']) : undefined;
  if (tip && !(await git.text(['ls-tree', tip, MARKER]))) {
    return { refusal: `The branch \`${branch}\` holds other work. Name a new one under \`evidence.branch\`.` };
  }

  const store = (input: string | Readable): Promise<string> => git.text(['hash-object', '-w', '--stdin'], { input });
  const blobs = new Map([[MARKER, await store(MARKER_TEXT)]]);
  for (const picture of pictures)
    blobs.set(pathOf(picture), await store(Readable.from(artifacts.read(picture.artifact))));
  const input = [...blobs].map(([path, blob]) => `100644 blob ${blob}\t${path}\n`).join('');
  const tree = await git.text(['mktree'], { input });
  if (tip && tree === (await git.text(['rev-parse', `${tip}^{tree}`]))) return { commit: tip };

  const message = `Add the screenshots of ${runId} [skip ci]`;
  const parent = tip ? ['-p', tip] : [];
  const commit = await git.text([...IDENTITY, 'commit-tree', '--no-gpg-sign', '-m', message, ...parent, tree]);
  await git.text(['push', '--quiet', 'origin', `${commit}:${ref}`]);
  return { commit };
}
