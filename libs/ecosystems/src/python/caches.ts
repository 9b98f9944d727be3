import { posix } from 'node:path';
import type { Caches, FinishedSetup, SetupArea } from '../ecosystem';
import * as toml from 'smol-toml';
import { field, textsOf, tryParse } from '../formats/tables';

/** Where setup leaves the wheels that pip needs to build the project again without network. In the sandbox's home. */
export const WHEELS = '.cache/andon-wheels';
/** Back ends ask for these while they build, without declaring them. */
const IMPLICIT_BUILD_REQUIREMENTS = ['setuptools', 'wheel', 'editables'];

export const caches: Caches = { marker: 'pyvenv.cfg', ownPackages, warm: buildWheels };

/** The files of each package that was installed from a local folder, or from an archive that setup built. */
async function ownPackages(area: SetupArea, all: readonly SetupArea[]): Promise<string[]> {
  const archives = all.flatMap(({ created }) => created.filter((path) => /\.(whl|tar\.gz)$/.test(path)));
  const built = archives.filter((path) => !path.startsWith('.')).map((path) => posix.basename(path).toLowerCase());
  const files: string[] = [];
  for (const info of area.created.filter((path) => /site-packages\/[^/]+\.dist-info$/.test(path))) {
    const release = posix.basename(info, '.dist-info').toLowerCase();
    const isLocal = (await area.read(`${info}/direct_url.json`)).includes('"file://');
    if (!isLocal && !built.some((archive) => archive.startsWith(release))) continue;
    const recorded = (await area.read(`${info}/RECORD`)).match(/^[^\n]+?(?=,[^,\n]*,[^,\n]*$)/gm) ?? [];
    files.push(info, ...recorded.map((path) => posix.join(info, '..', path.replace(/^"|"$/g, ''))));
  }
  return files;
}

async function buildWheels(setup: FinishedSetup): Promise<string[][]> {
  if (!setup.derived.some((path) => path.endsWith('.dist-info'))) return [];
  const pip = setup.paths.find((path) => path.endsWith('/bin/pip')) ?? 'pip';
  const projects = setup.paths.filter(
    (path) => posix.basename(path) === 'pyproject.toml' && !path.includes('site-packages') && setup.wasRead(path),
  );
  const texts = await Promise.all(projects.map((path) => setup.read(path)));
  // pip falls back to setuptools where there is no such table.
  const lists = texts.map((text) => textsOf(field(tryParse(toml.parse, text), 'build-system', 'requires')));
  const distinct = new Map([IMPLICIT_BUILD_REQUIREMENTS, ...lists].map((list) => [list.join(), list]));
  return [...distinct.values()]
    .filter((list) => list.length > 0)
    .map((list) => [pip, 'wheel', '--quiet', '--wheel-dir', `${setup.home}/${WHEELS}`, '--', ...list]);
}
