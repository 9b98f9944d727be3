import type { LogLevel } from '@stryker-mutator/api/core';
import { Stryker } from '@stryker-mutator/core';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { parseArgs } from 'node:util';
import { checkout } from '../bootstrap/checkout.js';
import { bundleScript } from '../bundler/script.js';
import { LIBRARIES, MUTATED } from './scope';

const { values } = parseArgs({ options: { mutate: { type: 'string', multiple: true } } });
process.chdir(checkout);
const tempDirName = mkdtempSync(join(tmpdir(), 'andon-mutation-'));
process.on('exit', () => rmSync(tempDirName, { recursive: true, force: true }));

const mutants = await new Stryker({
  mutate: values.mutate ? [...values.mutate, '!**/*.spec.ts'] : MUTATED,
  plugins: [await bundleScript('infra/mutation/runner.ts')],
  testRunner: 'bundle',
  coverageAnalysis: 'perTest',
  ignorePatterns: ['/*', '!/libs', '/libs/*', ...LIBRARIES.map((name) => `!/libs/${name}`)],
  tempDirName,
  symlinkNodeModules: false,
  disableTypeChecks: false,
  concurrency: Math.min(availableParallelism(), 4),
  timeoutMS: 60_000,
  reporters: [],
  logLevel: 'error' as LogLevel,
}).runMutationTest();

// Stryker's own score counts a timeout as a kill, and a busy machine can cause one.
const escaped = mutants.filter(({ status }) => status !== 'Killed' && status !== 'Ignored');
for (const { status, fileName, location, replacement } of escaped) {
  const { line, column } = location.start;
  console.log(`${status} ${relative(checkout, fileName)}:${line}:${column} ${replacement.replace(/\s+/g, ' ')}`);
}
const count = (wanted: string): number => mutants.filter(({ status }) => status === wanted).length;
console.log(
  `${mutants.length} mutants: ${count('Killed')} killed, ${count('Ignored')} excluded as equivalent, ${escaped.length} not killed.`,
);
process.exitCode = escaped.length > 0 || count('Killed') === 0 ? 1 : 0;
