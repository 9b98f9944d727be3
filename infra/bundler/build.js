import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withLock } from '../bootstrap/lock.js';
import { say, SetupError } from '../bootstrap/report.js';
import { bundle } from './bundle.js';
import { compile } from './compile.js';
import { buildConsole } from './console.js';
import { fingerprint, fingerprintFile } from './fingerprint.js';
import { publish } from './publish.js';

/** `force` bundles despite type errors. `clean` leaves no chunk of an earlier build. Builds take turns. */
export function build(root, { force = false, clean = false } = {}) {
  mkdirSync(join(root, 'build'), { recursive: true });
  return withLock(join(root, 'build'), async () => {
    const inputs = fingerprint(root);
    const typesHold = compile(root);
    if (!typesHold && !force) {
      throw new SetupError('Fix the type errors above, or bundle despite them with `npm run build -- --force`.');
    }

    const outputFiles = await bundle(root).catch((error) => {
      throw error.errors ? new SetupError('Fix the bundling errors above. dist/ is unchanged.') : error;
    });
    rmSync(fingerprintFile(root), { force: true });
    publish(join(root, 'dist'), outputFiles, { clean });
    if (typesHold) writeFileSync(fingerprintFile(root), inputs);
    else say('Bundled despite the type errors above.');
    await buildConsole(root);
  });
}
