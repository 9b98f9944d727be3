import { ForgeError } from '@andon/forge';
import { RepositoryError } from '@andon/git';
import { RequestRefusal, unusable } from '@andon/run-requests';

/** Turns what a forge or git refused into an answer for the API's caller. */
export function refuseForCaller(error: unknown): never {
  if (error instanceof RepositoryError) throw unusable('bad_repository', error.message);
  if (!(error instanceof ForgeError)) throw error;
  if (error.kind === 'limited' || error.kind === 'unavailable')
    throw new RequestRefusal('upstream', 'forge_unavailable', error.message);
  throw unusable('forge_refused', error.message);
}

/** What to tell the person who asked, when trying again by itself would not help. Anything else is thrown. */
export function refusalOf(error: unknown): string {
  const isLasting =
    error instanceof RepositoryError ? !error.isTransient : error instanceof RequestRefusal && !error.isTemporary;
  if (isLasting) return (error as Error).message;
  throw error;
}
