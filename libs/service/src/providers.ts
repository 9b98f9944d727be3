import type { ServiceOptions } from '@andon/bus';
import { knownSecrets, Secrets } from '@andon/secrets';
import { ArtifactStore, Database, Texts } from '@andon/store';
import type { Provider } from '@nestjs/common';

/** The store's repositories are plain classes, which Nest cannot construct unaided. */
export const provideRepositories = (...types: (new (database: Database) => object)[]): Provider[] =>
  types.map((type) => ({ provide: type, inject: [Database], useFactory: (database: Database) => new type(database) }));

/** `ArtifactStore`, and `Texts`, which clears what it stores of every credential that `Secrets` knows. */
export function provideTexts(
  { databaseUrl, natsUrl, env, withheld = [] }: ServiceOptions,
  artifacts: ArtifactStore,
): Provider[] {
  const secrets = new Secrets([...withheld, ...knownSecrets(env, [databaseUrl, natsUrl])]);
  return [
    { provide: ArtifactStore, useValue: artifacts },
    { provide: Secrets, useValue: secrets },
    { provide: Texts, useValue: new Texts(artifacts, secrets) },
  ];
}
