import { PurgedArtifactError, type Texts } from '@andon/store';
import { createHash } from 'node:crypto';
import { testsOf, type CheckResult } from './verdict/results';

const digestOf = (checks: readonly CheckResult[]): string =>
  createHash('sha256')
    .update(JSON.stringify(checks.map((check) => [check.command, testsOf(check).map(({ id }) => id)])))
    .digest('hex');

/** Writes a step's `testResults`. */
export function storeResults(texts: Texts, results: readonly CheckResult[]): Promise<string> {
  const checks = results.map((check) => ({ ...check, output: undefined }));
  return texts.put(JSON.stringify({ checks, digest: digestOf(checks) }));
}

/** Gives nothing if the results were purged, or if clearing them of secrets has altered a test's name. */
export async function readResults(texts: Texts, hash: string): Promise<CheckResult[] | undefined> {
  try {
    const { checks, digest } = JSON.parse(await texts.read(hash)) as { checks: CheckResult[]; digest: string };
    return digest === digestOf(checks) ? checks : undefined;
  } catch (error) {
    if (error instanceof PurgedArtifactError || error instanceof SyntaxError) return undefined;
    throw error;
  }
}
