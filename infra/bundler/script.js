import { build } from 'esbuild';
import { join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { checkout } from '../bootstrap/checkout.js';

/**
 * Bundles a script with the libraries that it imports, which are TypeScript, and gives the bundle's path. Nest needs
 * the decorator metadata that only tsc emits, so `compiled` takes them from the last build, which has all but `testing`.
 */
export async function bundleScript(entry, { compiled = true, name = entry, plugins = [] } = {}) {
  const outfile = join(checkout, 'build/scripts', `${name.replaceAll('/', '-')}.mjs`);
  const fileOf = (name) => {
    const source = relative(checkout, fileURLToPath(import.meta.resolve(name)));
    return compiled && name !== '@andon/testing' ? join('build', source.replace(/\.ts$/, '.js')) : source;
  };
  const libraries = {
    name: 'libraries',
    setup(bundler) {
      bundler.onResolve({ filter: /^@andon\// }, ({ path }) => ({ path: join(checkout, fileOf(path)) }));
    },
  };
  await build({
    absWorkingDir: checkout,
    entryPoints: [entry],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    plugins: [libraries, ...plugins],
  });
  return outfile;
}

export const importScript = async (entry, options) => import(pathToFileURL(await bundleScript(entry, options)).href);
