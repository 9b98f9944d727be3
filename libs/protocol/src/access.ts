import { z } from 'zod';

/** Each may do all that those before it may. */
export const ACCESS_ROLES = ['viewer', 'operator', 'admin'] as const;
export const accessRoleSchema = z.enum(ACCESS_ROLES);
export type AccessRole = z.infer<typeof accessRoleSchema>;

/** False for anything that is not one of the three roles. */
export const roleCovers = (role: string, needed: AccessRole): boolean =>
  ACCESS_ROLES.slice(ACCESS_ROLES.indexOf(needed)).some((enough) => enough === role);

/** A session sends its `csrfToken` in this header with every request. */
export const CSRF_HEADER = 'x-andon-csrf';
/** A sign-in lands on an address that ends with this and the `csrfToken`. */
export const CSRF_FRAGMENT = '#csrfToken=';

/** The reply of `GET /api/auth/me`. */
export const callerViewSchema = z.object({
  /** As events name the caller. */
  actor: z.string(),
  name: z.string(),
  role: accessRoleSchema,
  /** Null for a bearer token, which needs none. */
  csrfToken: z.string().nullable(),
  expiresAt: z.string().nullable(),
});
export type CallerView = z.infer<typeof callerViewSchema>;

/** The reply of `GET /api/auth/methods`. */
export const signInMethodsSchema = z.object({
  oidc: z.boolean(),
  /** What to tell a person, by the code in `/?refused=CODE`. */
  refusals: z.record(z.string(), z.string()),
});
export type SignInMethods = z.infer<typeof signInMethodsSchema>;

/** A refused sign-in ends at `/?refused=CODE`. */
export const SIGN_IN_REFUSALS = {
  no_role: 'Your account has no role in Andon. Ask an admin for viewer, operator or admin.',
  link_spent: 'This link has expired or was already used. `andon token link` prints a new one.',
  sign_in_expired: 'The sign-in took too long, or began in another browser. Sign in again.',
  provider_refused: 'The identity provider did not sign you in. Try again, or ask its admin.',
  provider_failed: "The identity provider gave no valid answer. The API's log has the cause.",
  no_provider: 'No identity provider is configured. `andon token link` prints a link that signs you in.',
  not_recorded: 'The sign-in could not be recorded. `andon status` shows whether the engine runs.',
} as const;
export type SignInRefusal = keyof typeof SIGN_IN_REFUSALS;

/** Browsers take `//host` and `/\host` for another site, and drop tabs and line breaks before they look. */
export const consolePathSchema = z
  .string()
  .max(1000)
  .regex(/^\/(?!\/)[!-[\]-~]*$/, 'must be a path in the console, such as /runs')
  .default('/');

export const linkRequestSchema = z.strictObject({ next: consolePathSchema });
/** `path` follows the address at which the caller reaches Andon. */
export const signInLinkSchema = z.object({ path: z.string(), expiresAt: z.string() });
export type SignInLink = z.infer<typeof signInLinkSchema>;

export const actorNameSchema = z
  .string()
  .regex(/^(user|token):[!-~]{1,1000}$/i, 'must be an actor as events name it, such as user:name@example.com');

export const sessionIdSchema = z
  .string()
  .regex(/^[\da-f]{12}$/, 'must be 12 hex digits, as `andon session list` shows');

export const sessionViewSchema = z.object({
  /** Not a secret: it signs nobody in. */
  id: z.string(),
  actor: z.string(),
  name: z.string(),
  role: z.string(),
  method: z.enum(['oidc', 'link']),
  startedAt: z.string(),
  expiresAt: z.string(),
});
export type SessionView = z.infer<typeof sessionViewSchema>;

export const tokenNameSchema = z
  .string()
  .regex(/^[a-z0-9][a-z0-9._@-]{0,63}$/, 'must be 1 to 64 small letters, digits and . _ @ -, such as nightly-ci');

export const tokenRequestSchema = z.strictObject({
  name: tokenNameSchema,
  role: accessRoleSchema,
  days: z.int().min(1).max(3650).default(90),
});
export type TokenRequest = z.infer<typeof tokenRequestSchema>;

export const tokenViewSchema = z.object({
  name: z.string(),
  role: z.string(),
  createdBy: z.string(),
  /** From the person who made the first token of the chain, to `createdBy`. */
  creators: z.array(z.string()).optional(),
  createdAt: z.string(),
  expiresAt: z.string(),
  /** To the minute. */
  lastUsedAt: z.string().nullable(),
  /** A revoked token is listed only until its revocation has been recorded. */
  state: z.enum(['active', 'expired', 'revoked']),
});
export type TokenView = z.infer<typeof tokenViewSchema>;

/** The only reply that holds the token itself. */
export const newTokenSchema = tokenViewSchema.extend({ token: z.string() });
export type NewToken = z.infer<typeof newTokenSchema>;

export const credentialRequestSchema = z.strictObject({ value: z.string().max(16_384) });

/** `GET /api/credentials` gives one for each name that can be stored. No reply holds a value. */
export const credentialViewSchema = z.object({
  name: z.string(),
  purpose: z.string(),
  /** The services that are given it. */
  holders: z.array(z.string()),
  multiline: z.boolean(),
  /** `environment`: only in the API's own. `unreadable`: stored under a key that this API lacks, and so unused. */
  state: z.enum(['stored', 'environment', 'unset', 'unreadable']),
  updatedBy: z.string().nullable(),
  updatedAt: z.string().nullable(),
});
export type CredentialView = z.infer<typeof credentialViewSchema>;

/** The API's answer on `andon.credentials.<service>`. */
export const credentialGrantSchema = z.object({
  values: z.record(z.string(), z.string()),
  /** Of the credentials that the service may not hold, so that it can clear them from text all the same. */
  marks: z.array(z.object({ length: z.int().positive(), sum: z.int(), digest: z.string() })),
});
export type CredentialGrant = z.infer<typeof credentialGrantSchema>;

/** Where the key of the stored credentials is: a variable, else a file in the home. */
export const CREDENTIALS_KEY = { variable: 'ANDON_CREDENTIALS_KEY', file: 'credentials.key' } as const;
