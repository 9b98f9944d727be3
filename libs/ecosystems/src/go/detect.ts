import { posix } from 'node:path';
import type { Commands, ProjectFiles } from '../detection/project-files';
import type { Detection } from '../ecosystem';
import { shellWord } from '../formats/shell';

export const detection: Detection = {
  manifests: ['go.mod', 'go.work'],
  detect,
  covers: (outer) => outer.has('go.work'),
};

async function detect(project: ProjectFiles): Promise<Commands | undefined> {
  const modules = project.has('go.work') ? await workspaceModules(project) : ['.'];
  const present = modules.filter((folder) => project.has(posix.join(folder, 'go.mod')));
  if (present.length === 0) return undefined;

  const packages = present.map((folder) => shellWord(`./${posix.join(folder, '...')}`)).join(' ');
  const has = (suffix: string): boolean => project.files.some((file) => file.endsWith(suffix));
  // `go test` compiles everything and runs the checks of `go vet` that are never wrong. The rest fail on many sound
  // projects, so they are asked only where there is no test to go by.
  const verify = [...(has('_test.go') ? [] : [`go vet ${packages}`]), `go test ${packages}`];
  return {
    language: 'Go',
    setup: project.has('vendor/modules.txt') ? [] : ['go mod download'],
    verify: has('.go') ? verify : [],
  };
}

/** In a workspace, `./...` matches the packages of one module at most. */
async function workspaceModules(project: ProjectFiles): Promise<string[]> {
  const lines = (await project.text('go.work')).split('\n').map((line) => line.replace(/\/\/.*/, '').trim());
  const folders = lines.map((line) => line.replace(/^use\s+/, '').replace(/^"(.*)"$/, '$1')).filter(Boolean);
  return [...new Set(folders.map((folder) => posix.join(folder, '.')))];
}
