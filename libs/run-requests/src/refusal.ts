import { describeProblems, type Parsed } from '@andon/settings';
import type { ZodType } from 'zod';

/** `unusable` is a sound request that the settings or the repository rule out. `upstream` is a forge's outage. */
export type RefusalKind = 'invalid' | 'not_found' | 'conflict' | 'gone' | 'unusable' | 'upstream' | 'unavailable';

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
    return this.kind === 'upstream' || this.kind === 'unavailable';
  }
}

export const badRequest = (message: string): RequestRefusal => new RequestRefusal('invalid', 'bad_request', message);

export const badConfiguration = (message: string): RequestRefusal =>
  new RequestRefusal('unusable', 'bad_configuration', message);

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
