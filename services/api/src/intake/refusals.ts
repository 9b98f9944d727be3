import { ForgeError } from '@andon/forge';
import { RepositoryError } from '@andon/git';
import { ApiError } from '../api-error';

/** Turns what a forge or git refused into an answer for the caller. */
export function explained<T>(work: () => Promise<T>): Promise<T> {
  return work().catch((error: unknown) => {
    if (error instanceof RepositoryError) throw new ApiError(422, 'bad_repository', error.message);
    if (!(error instanceof ForgeError)) throw error;
    const passes = error.kind === 'limited' || error.kind === 'unavailable';
    throw new ApiError(passes ? 502 : 422, passes ? 'forge_unavailable' : 'forge_refused', error.message);
  });
}

/** What to tell the person who asked, when trying again by itself would not help. Anything else is thrown. */
export function refusalOf(error: unknown): string {
  const isLasting =
    error instanceof RepositoryError ? !error.isTransient : error instanceof ApiError && error.status < 500;
  if (isLasting) return (error as Error).message;
  throw error;
}
