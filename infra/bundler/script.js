import { build } from 'esbuild';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { checkout } from '../bootstrap/checkout.js';

/**
 * Bundles a TypeScript script with the libraries that it imports, and gives the bundle's path. Nest needs the decorator
 * metadata that only tsc emits, so `compiled` takes the libraries from the last build.
 * @param {string} entry
 * @param {{ compiled?: boolean, name?: string, plugins?: import('esbuild').Plugin[] }} options
 */
export async function bundleScript(entry, { compiled = false, name = entry, plugins = [] } = {}) {
  const outfile = join(checkout, 'build/scripts', `${name.replaceAll('/', '-')}.mjs`);
  const libraries = {
    name: 'libraries',
    setup(bundler) {
      bundler.onResolve({ filter: /^@andon\// }, ({ path }) => {
        const source = relative(checkout, fileURLToPath(import.meta.resolve(path)));
        return { path: join(checkout, compiled ? join('build', source.replace(/\.ts$/, '.js')) : source) };
      });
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
