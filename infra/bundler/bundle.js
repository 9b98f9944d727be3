import { build } from 'esbuild';
import { existsSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, relative } from 'node:path';
import { readJson } from '../bootstrap/checkout.js';

// Every command loads these, and as hundreds of small files they would be most of its start-up.
const INLINED = ['zod', 'execa'];

// The second runs inside the sandbox, beside the browser that it drives.
const ENTRIES = { main: 'build/apps/cli/src/main.js', 'browser-runner': 'build/libs/browser/src/runner/main.js' };

function packages(root) {
  const { dependencies = {} } = readJson(join(root, 'package.json'));
  const sourceLookup = Symbol();

  return {
    name: 'packages',
    setup(bundler) {
      bundler.onResolve({ filter: /^[^./]/ }, async ({ path, kind, importer, resolveDir, pluginData }) => {
        if (pluginData === sourceLookup) return undefined;
        if (path.startsWith('@andon/')) {
          const source = await bundler.resolve(path, { kind, resolveDir, pluginData: sourceLookup });
          if (source.errors.length > 0) return { errors: source.errors };
          return { path: join(root, 'build', relative(root, source.path).replace(/\.ts$/, '.js')) };
        }
        const name = /^(@[^/]+\/)?[^/]+/.exec(path)[0];
        if (!isBuiltin(path) && (INLINED.includes(name) || relative(root, importer).includes('node_modules')))
          return undefined;
        if (isBuiltin(path) || name in dependencies) return { external: true };
        return { errors: [{ text: `An installed Andon would lack ${name}. Add it to package.json's dependencies.` }] };
      });
    },
  };
}

/** Bundles the output of tsc, because esbuild emits no decorator metadata and Nest's injection depends on it. */
export async function bundle(root) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: Object.entries(ENTRIES)
      .map(([out, file]) => ({ in: join(root, file), out }))
      .filter((entry) => existsSync(entry.in)),
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    // TypeORM knows a migration by its class's name.
    keepNames: true,
    // Some of what is inlined is CommonJS, which asks for Node's own modules with `require`.
    banner: {
      js: "import { createRequire as andonRequire } from 'node:module'; const require = andonRequire(import.meta.url);",
    },
    write: false,
    plugins: [packages(root)],
  });
  return outputFiles;
}
