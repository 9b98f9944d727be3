import { build } from 'esbuild';
import { join } from 'node:path';
import { filesBelow } from '../bootstrap/checkout.js';

const ECOSYSTEMS = 'libs/ecosystems/src';

/** What a project's test runner loads in the sandbox. A `main.ts` is bundled, and other languages' files are copied. */
export async function bundleHooks(root) {
  const entries = filesBelow(join(root, ECOSYSTEMS)).filter((file) =>
    /^[^/]+\/hooks\/(main\.ts|[^/]+\.(py|gradle))$/.test(file),
  );
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: entries.map((file) => ({ in: join(ECOSYSTEMS, file), out: file.replace(/\/hooks|\.\w+$/g, '') })),
    outdir: 'dist/hooks',
    outExtension: { '.js': '.cjs' },
    loader: { '.py': 'copy', '.gradle': 'copy' },
    bundle: true,
    platform: 'node',
    // The project chooses the Node that runs it.
    target: 'node12',
    write: false,
  });
  return outputFiles;
}
