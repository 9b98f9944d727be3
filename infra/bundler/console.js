import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../bootstrap/report.js';
import { CONSOLE, consoleFingerprint, consoleFingerprintFile, isConsoleBuilt } from './fingerprint.js';

/** Builds `dist/console`, unless it is current. `npm run typecheck` checks the console's types. */
export async function buildConsole(root) {
  if (isConsoleBuilt(root)) return;
  const inputs = consoleFingerprint(root);
  // Vite takes React's development build whenever this is set to anything else, as it is under a test runner.
  process.env.NODE_ENV = 'production';
  const { build } = await import('vite');
  await build({
    root: join(root, CONSOLE),
    configFile: false,
    envDir: false,
    logLevel: 'error',
    build: {
      outDir: join(root, 'dist/console'),
      emptyOutDir: true,
      // The Content Security Policy allows no data: URL.
      assetsInlineLimit: 0,
      cssTarget: ['chrome123', 'firefox121', 'safari17.5'],
      license: { fileName: 'licenses.txt' },
      reportCompressedSize: false,
    },
  }).catch((error) => {
    throw new SetupError(`The console does not build. Fix this and try again:\n${error.message}`);
  });
  writeFileSync(consoleFingerprintFile(root), inputs);
}
