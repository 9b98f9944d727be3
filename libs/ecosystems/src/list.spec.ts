import { packageRoot } from '@andon/home';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { collect, ECOSYSTEMS } from './all';
import * as listed from './list';

const SHARED_FOLDERS = ['detection', 'formats', 'reports'];

it('lists every folder, under its own name', () => {
  const folders = readdirSync(join(packageRoot, 'libs/ecosystems/src'), { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !SHARED_FOLDERS.includes(entry.name))
    .map(({ name }) => name);
  expect(Object.keys(listed).sort()).toEqual(folders.sort());
});

it.each<[string, unknown[]]>([
  ['place in the order', ECOSYSTEMS.map(({ order }) => order)],
  ['language', collect(({ languages = {} }) => Object.keys(languages))],
  ['extension', collect(({ languages = {} }) => Object.values(languages).flatMap(({ extensions }) => extensions))],
  ['framework', collect(({ frameworks = {} }) => Object.keys(frameworks))],
  ['lockfile', collect(({ lockfiles }) => lockfiles?.map(({ name }) => name))],
  ['program', collect(({ toolchain }) => toolchain?.programs)],
])('gives no %s to two ecosystems', (_, values) => {
  expect(values.length).toBeGreaterThan(0);
  expect([...new Set(values)]).toEqual(values);
});

it('sets up Maven after every other ecosystem', () => {
  expect(ECOSYSTEMS.findLast(({ detection }) => detection)).toBe(listed.maven);
});
