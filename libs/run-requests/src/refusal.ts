import { homeOf, isDiskFull, diskShortage, SPACE_TO_WRITE } from '@andon/home';
import { describeProblems, type Parsed } from '@andon/settings';
import { MissingArtifactError, PurgedArtifactError } from '@andon/store';
import type { ZodType } from 'zod';

/** `unusable` is a sound request that the settings or the repository rule out. `upstream` is a forge's outage. */
export type RefusalKind =
  'invalid' | 'not_found' | 'conflict' | 'gone' | 'unusable' | 'upstream' | 'unavailable' | 'disk_full';

/** Why a request was not carried out, in words for whoever made it. */
export class RequestRefusal extends Error {
  constructor(
    readonly kind: RefusalKind,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }

  /** The same request may succeed later. */
  get isTemporary(): boolean {
    return ['upstream', 'unavailable', 'disk_full'].includes(this.kind);
  }
}

export const badRequest = (message: string): RequestRefusal => new RequestRefusal('invalid', 'bad_request', message);

export const unusable = (code: string, message: string): RequestRefusal =>
  new RequestRefusal('unusable', code, message);

export const badConfiguration = (message: string): RequestRefusal => unusable('bad_configuration', message);

/** The refusal that an error is or amounts to. Undefined for a fault of Andon's own. */
export function asRefusal(thrown: unknown): RequestRefusal | undefined {
  if (thrown instanceof RequestRefusal) return thrown;
  if (thrown instanceof PurgedArtifactError) return new RequestRefusal('gone', 'purged', thrown.message);
  if (thrown instanceof MissingArtifactError) return new RequestRefusal('not_found', 'not_found', thrown.message);
  // A database that shares the home's full disk may simply be gone.
  if (!isDiskFull(thrown) && !diskShortage(homeOf(process.env).root, SPACE_TO_WRITE)) return undefined;
  const message = "The disk is full. Free some space for Andon's home, or for its database.";
  return new RequestRefusal('disk_full', 'disk_full', message);
}

export function parseRequest<T>(schema: ZodType<T>, input: unknown): T {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const causes = parsed.error.issues.map(({ code, path, message }) =>
    code === 'custom' ? message : `${path.join('.') || 'request'}: ${message}`,
  );
  throw badRequest(causes.join('\n'));
}

export function valid<T>(parsed: Parsed<T>): T {
  if (parsed.ok) return parsed.value;
  throw badConfiguration(describeProblems(parsed.problems));
}
