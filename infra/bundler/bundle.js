import { build } from 'esbuild';
import { existsSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, relative } from 'node:path';
import { readJson } from '../bootstrap/checkout.js';
import { bundleHooks } from './hooks.js';

// Every command or every stack loads these, and as thousands of small files they would be most of its start-up.
// A package that reads files of its own cannot be among them, nor reflect-metadata: chunks keep no order of effects.
const INLINED = [
  /^(zod|execa|commander|yaml|iconv-lite|picomatch|diff|markdown-it|undici|prom-client)$/,
  /^(typeorm|pg|rxjs|express|express-rate-limit)$/,
  /^(@nestjs\/.*|@nats-io\/.*|@anthropic-ai\/sdk|@opentelemetry\/api)$/,
];

// The second runs inside the sandbox, beside the browser that it drives.
const ENTRIES = { main: 'build/apps/cli/src/main.js', 'browser-runner': 'build/libs/browser/src/runner/main.js' };

/** Once bundled, such an import has only a default export, and its names would be undefined at run time. */
function refuseCommonJs(root, name) {
  if (readJson(join(root, 'node_modules', name, 'package.json')).type === 'module') return undefined;
  return { errors: [{ text: `${name} is bundled CommonJS. Import it statically, in a file that is loaded late.` }] };
}

function packages(root) {
  const { dependencies = {} } = readJson(join(root, 'package.json'));
  const sourceLookup = Symbol();

  return {
    name: 'packages',
    setup(bundler) {
      // Zod's messages in other languages are a third of it. It imports the English ones by their own path.
      bundler.onLoad({ filter: /zod\/v4\/locales\/index\.js$/ }, () => ({ contents: 'export {};' }));
      bundler.onResolve({ filter: /^[^./#]/ }, async ({ path, kind, importer, resolveDir, pluginData }) => {
        if (pluginData === sourceLookup) return undefined;
        if (path.startsWith('@andon/')) {
          const source = await bundler.resolve(path, { kind, resolveDir, pluginData: sourceLookup });
          if (source.errors.length > 0) return { errors: source.errors };
          return { path: join(root, 'build', relative(root, source.path).replace(/\.ts$/, '.js')) };
        }
        const name = /^(@[^/]+\/)?[^/]+/.exec(path)[0];
        if (isBuiltin(path)) return { external: true };
        const owner = /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(relative(root, importer))?.[0];
        if (name in dependencies && INLINED.some((pattern) => pattern.test(name)))
          return kind === 'dynamic-import' && !owner ? refuseCommonJs(root, name) : undefined;
        // What a package only tries to load, such as another database's driver, stays out.
        if (owner)
          return name in (readJson(join(root, owner, 'package.json')).dependencies ?? {})
            ? undefined
            : { external: true };
        if (name in dependencies) return { external: true };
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
  return [...outputFiles, ...(await bundleHooks(root))];
}
