import { z } from 'zod';
import { baseUrlSchema, type ForgeAdapter } from '../../adapter';
import { issueAt, ownerAndName } from '../../rest/addresses';
import { eventOf } from '../../rest/webhook';
import { isSigned } from '../../signature';

export const github: ForgeAdapter<{ apiUrl: string }> = {
  name: 'github',
  title: 'GitHub',
  settings: z
    .strictObject({
      apiUrl: baseUrlSchema
        .default('https://api.github.com')
        .describe('For GitHub Enterprise Server, https://HOST/api/v3.'),
    })
    .prefault({}),
  repositoryName: ownerAndName,
  credentials: [
    { name: 'GITHUB_TOKEN', form: 'token', purpose: 'GitHub: issues, clones and pull requests' },
    { name: 'GITHUB_APP_ID', form: 'id', purpose: 'GitHub, as an App' },
    { name: 'GITHUB_APP_PRIVATE_KEY', form: 'pem', purpose: 'GitHub, as an App' },
  ],
  apiUrlOf: ({ apiUrl }) => apiUrl,
  issueAt,
  webhook: {
    secret: { name: 'GITHUB_WEBHOOK_SECRET', purpose: 'Checks webhooks from GitHub' },
    isSigned: (secret, { body, header }) =>
      isSigned(secret, body, header('x-hub-signature-256')?.replace(/^sha256=/, '')),
    read: eventOf,
  },
  connect: async (repository, env) => new (await import('./github')).GitHub(repository, env),
};
