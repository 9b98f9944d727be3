import type { Home } from '@andon/home';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

const OUTSIDE_THE_DATABASE = ['credentials.key', 'audit/signing-key.pem', 'token', 'config.yaml', 'library'];

/** What a backup of the database lacks, as far as this home has it. */
export const filesToKeep = (home: Home): string[] =>
  OUTSIDE_THE_DATABASE.map((name) => join(home.root, name)).filter((file) => existsSync(file));
