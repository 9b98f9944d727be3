import { packageRoot } from '@andon/home';
import { execa } from 'execa';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { projectFolders, readJson } from '../../infra/bootstrap/checkout.js';

const pure = 'libs/run/src/sample.ts';
const lib = 'libs/embedded/src/sample.ts';
const service = 'services/gate/src/sample.ts';
const app = 'apps/cli/src/sample.ts';

const byTags = /can only depend on libs tagged with/;
const impure = /A pure project has no I\/O/;
const onlyInStore = /belong in libs\/store/;

const refused = [
  [service, "import '@andon/coder';", byTags],
  [service, "await import('@andon/coder');", byTags],
  [service, "export type { Anything } from '@andon/coder';", byTags],
  [service, "import '../../coder/src/index';", /cannot be imported by a relative or absolute path/],
  [service, "import '@andon/testing';", byTags],
  [lib, "import '@andon/gate';", byTags],
  [lib, "import '@andon/testing';", byTags],
  [app, "import '@andon/testing';", byTags],
  [service, "import 'typeorm';", onlyInStore],
  [app, "await import('pg');", onlyInStore],
  [service, "export const runs = 'SELECT id FROM runs';", onlyInStore],
  [service, 'export const remove = (id: string): string => `DELETE FROM runs WHERE id = ${id}`;', onlyInStore],
  [pure, "import '@andon/home';", byTags],
  [pure, "import '@nestjs/common';", impure],
  [pure, "import '@nats-io/jetstream';", impure],
  [pure, "import 'typeorm';", impure],
  [pure, "import 'pg';", impure],
  [pure, "import 'node:fs/promises';", impure],
  [pure, "import 'child_process';", impure],
  [pure, "await import('node:fs');", impure],
  [pure, "import { randomUUID } from 'node:crypto';", impure],
  [pure, 'process.cwd();', impure],
  [pure, 'new Date();', impure],
  [pure, 'Date();', impure],
  ['libs/workflow/src/sample.ts', 'Date.now();', impure],
  ['libs/guards/src/sample.ts', 'Math.random();', impure],
];

const allowed = [
  [pure, "import '@andon/workflow'; import 'zod'; import { createHash } from 'node:crypto'; new Date(0);"],
  [lib, "import '@andon/run'; import '@andon/home'; import 'node:fs'; Date.now();"],
  [service, "import '@andon/run'; import '@andon/home'; import '@nestjs/common';"],
  [app, "import '@andon/embedded'; await import('@andon/embedded'); await import('@andon/gate');"],
  ['libs/store/src/sample.ts', "import 'typeorm'; export const runs = 'SELECT id FROM runs';"],
  ['libs/run/src/sample.spec.ts', "import '@andon/testing'; import 'node:fs';"],
];

const findings = new Map();

beforeAll(async () => {
  // Nx has no cached project graph here, which is when it would skip its rule and report success.
  const emptyCache = mkdtempSync(join(tmpdir(), 'andon-nx-'));
  const samples = [...refused, ...allowed].map(([filePath, code]) => ({ filePath, code }));
  const { stdout } = await execa(process.execPath, ['tests/boundaries/lint-samples.js'], {
    cwd: packageRoot,
    env: { NX_WORKSPACE_DATA_DIRECTORY: emptyCache },
    input: JSON.stringify(samples),
  }).finally(() => rmSync(emptyCache, { recursive: true }));
  JSON.parse(stdout).forEach((found, index) => findings.set(samples[index].filePath + samples[index].code, found));
});

test.each(refused)('%s may not hold: %s', (filePath, code, cause) => {
  expect(findings.get(filePath + code)).toEqual([
    { ruleId: expect.any(String), severity: 2, message: expect.stringMatching(cause) },
  ]);
});

test.each(allowed)('%s may hold: %s', (filePath, code) => {
  expect(findings.get(filePath + code)).toEqual([]);
});

test('every project has the one tag that its folder allows', () => {
  const tagsByGroup = { apps: /^app$/, services: /^service$/, libs: /^(pure|lib|testing)$/ };
  const folders = projectFolders(packageRoot).filter((folder) => folder !== 'infra/bundler');
  expect(folders).toContain('services/gate');
  for (const folder of folders) {
    const { nx } = readJson(join(packageRoot, folder, 'package.json'));
    expect([folder, nx?.tags]).toEqual([folder, [expect.stringMatching(tagsByGroup[folder.split('/')[0]])]]);
  }
});
