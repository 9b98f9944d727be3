import { z } from 'zod';
import { baseUrlSchema, type ForgeAdapter } from '../../adapter';
import { issueAt, ownerAndName } from '../../rest/addresses';
import { eventOf } from '../../rest/webhook';
import { isSigned } from '../../signature';

export const gitea: ForgeAdapter<{ url: string } | undefined> = {
  name: 'gitea',
  title: 'Gitea or Forgejo',
  settings: z
    .strictObject({ url: baseUrlSchema.describe('Its address.') })
    .optional()
    .describe('A Gitea or Forgejo server.'),
  repositoryName: ownerAndName,
  credentials: [{ name: 'GITEA_TOKEN', form: 'token', purpose: 'Gitea: issues, clones and pull requests' }],
  apiUrlOf: (server) => server && `${server.url}/api/v1`,
  issueAt,
  webhook: {
    secret: { name: 'GITEA_WEBHOOK_SECRET', purpose: 'Checks webhooks from Gitea' },
    isSigned: (secret, { body, header }) =>
      isSigned(secret, body, header('x-gitea-signature') ?? header('x-forgejo-signature')),
    read: eventOf,
  },
  connect: async (repository, env) => new (await import('./gitea')).Gitea(repository, env),
};
