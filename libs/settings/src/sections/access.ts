import { z } from 'zod';

const text = z.string().min(1);
const count = z.int().positive();
const claimValues = (role: string): z.ZodDefault<z.ZodArray<z.ZodString>> =>
  z.array(text).default([role]).describe(`Values of the claim that make a person ${role}.`);

const oidcSchema = z.strictObject({
  issuer: z
    .url()
    .regex(
      /^(https:\/\/|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$))/,
      'must be an https URL, or an http URL on loopback',
    )
    .describe("The provider's issuer identifier."),
  clientId: text.describe('Its secret, if it has one, is the credential ANDON_OIDC_CLIENT_SECRET.'),
  scopes: z.array(text).default(['email', 'profile']).describe('Asked for beside openid.'),
  roleClaim: text.default('roles').describe("A claim's name, or a path such as realm_access.roles."),
  roles: z
    .strictObject({ viewer: claimValues('viewer'), operator: claimValues('operator'), admin: claimValues('admin') })
    .prefault({}),
});
export type OidcSettings = z.infer<typeof oidcSchema>;

export const accessSettings = {
  publicUrl: z
    .url({ protocol: /^https?$/ })
    .regex(/^\w+:\/\/[^/?#@]+\/?$/, 'must have no path or login, such as https://andon.example.com')
    .optional()
    .describe('Where people and forges reach the API and the console.'),
  access: z
    .strictObject({
      oidc: oidcSchema.optional().describe('The identity provider that signs people in.'),
      sessionHours: z.number().positive().max(720).default(12).describe('How long a sign-in lasts.'),
      allowedHosts: z
        .array(z.string().regex(/^[\w-]+(\.[\w-]+)*$/, 'must be a host name without scheme or port'))
        .default([])
        .describe("Names that the API answers to, beside localhost and publicUrl's."),
      trustedProxies: z
        .int()
        .nonnegative()
        .default(0)
        .describe('How many proxies in front of the API add to X-Forwarded-For.'),
      requestsPerMinute: z
        .strictObject({
          anonymous: count.default(600).describe('For one address without a credential.'),
          signedIn: count.default(30_000).describe('For one person or token.'),
        })
        .prefault({}),
    })
    .prefault({}),
};
