import { packageRoot } from '@andon/home';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const page = readFileSync(join(packageRoot, 'docs/reference/controls.md'), 'utf8');
const table = page.split(/^## /m).find((section) => section.startsWith('The list\n')) ?? '';
const quotedIn = (text = '') => [...text.matchAll(/`([^`]+)`/g)].map(([, quoted]) => quoted!);
const rows = table
  .split('\n')
  .filter((line) => line.startsWith('|'))
  .slice(2)
  .map((line) => line.split('|').slice(2, 5).map(quotedIn))
  .map(([ids = [], code = [], tests = []]) => ({ ids, code, tests }));

it('lists exactly the controls that `andon controls` tries', () => {
  const listed = execFileSync(process.execPath, [join(packageRoot, 'bin/andon.js'), 'controls', '--list', '--json']);
  const ids = JSON.parse(listed.toString()).controls.map(({ id }: { id: string }) => id);
  expect(rows.flatMap((row) => row.ids).sort()).toEqual(ids.sort());
});

it('gives each control code and a test that exist', () => {
  expect(rows.length).toBeGreaterThan(0);
  expect(rows.filter(({ code, tests }) => code.length === 0 || tests.length === 0)).toEqual([]);
  const paths = rows.flatMap(({ code, tests }) => [...code, ...tests]);
  expect(paths.filter((path) => !existsSync(join(packageRoot, path)))).toEqual([]);
});
