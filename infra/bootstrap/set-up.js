import { isBuilt } from '../bundler/fingerprint.js';
import { SERVERS } from './catalogue.js';
import { checkout } from './checkout.js';
import { withLock } from './lock.js';
import { installNpmPackages } from './npm-packages.js';
import { extendPath } from './path.js';
import { requireLinux, requireNode } from './platform.js';
import { installPrograms } from './programs.js';
import { exitOnSetupError, say } from './report.js';

/** Makes a checkout runnable. What is already in place is left alone, in silence. `more` are programs beside the servers. */
export function setUp({ programs = true, more = [], forTests = false, clean = false } = {}) {
  return exitOnSetupError(async () => {
    requireLinux();
    requireNode();
    if (programs) {
      extendPath(process.env);
      await installPrograms([...SERVERS, ...more]);
    }
    await withLock(checkout, async () => {
      installNpmPackages(checkout, { forTests });
      if (isBuilt(checkout) && !clean) return;
      say('Building Andon');
      // The bundler imports packages that were not there a moment ago.
      const { build } = await import('../bundler/build.js');
      await build(checkout, { clean });
    });
  });
}
