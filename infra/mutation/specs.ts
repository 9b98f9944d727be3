import { build } from 'esbuild';
import { expect } from 'expect';
import { bind } from 'jest-each';
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { compileFunction } from 'node:vm';
import { checkout } from '../bootstrap/checkout.js';

export interface Test {
  id: string;
  file?: string;
  name: string;
  run(): unknown;
}

const require = createRequire(import.meta.url);

/**
 * Bundles the specs of these libraries, in the current folder, with the code that they test. Each call of the result
 * evaluates that bundle afresh and gives its tests, while the large packages stay loaded.
 */
export async function bundleSpecs(libraries: string[]): Promise<() => Test[]> {
  // Property specs take seconds, and what they happen to reach changes with any generator.
  const files = libraries
    .flatMap((name) =>
      readdirSync(`libs/${name}/src`, { recursive: true, encoding: 'utf8' }).map((file) => `libs/${name}/src/${file}`),
    )
    .filter((file) => /(?<!\.property)\.spec\.ts$/.test(file));
  const { outputFiles } = await build({
    stdin: {
      contents: files.map((file) => `describe('${file}', () => require('./${file}'));`).join('\n'),
      resolveDir: '.',
    },
    // Otherwise esbuild stays in the folder in which it was imported, which is the checkout.
    absWorkingDir: process.cwd(),
    bundle: true,
    write: false,
    platform: 'node',
    external: ['htmlparser2', 'markdown-it', 'picomatch', 'yaml', 'zod'],
    // The links in node_modules lead to the checkout, where nothing is mutated.
    alias: Object.fromEntries(libraries.map((name) => [`@andon/${name}`, resolve(`libs/${name}/src/index.ts`)])),
    nodePaths: [join(checkout, 'node_modules')],
  });
  const evaluate = compileFunction(String(outputFiles[0]?.text), ['require', 'describe', 'it', 'expect']) as (
    ...globals: unknown[]
  ) => void;

  return () => {
    const tests: Test[] = [];
    const titles: string[] = [];
    const describe = (title: string, declare: () => void): void => {
      titles.push(title);
      declare();
      titles.pop();
    };
    const it = (title: string, run: () => unknown): void =>
      void tests.push({ id: String(tests.length), file: titles[0], name: [...titles, title].join(' › '), run });
    it.each = bind(it as never, false);
    describe.each = bind(describe as never, false);
    evaluate(require, describe, it, expect);
    return tests;
  };
}
