import { posix } from 'node:path';
import type { Commands, Manifests } from './repository';
import { shellWord } from './shell-word';

export async function detectGo(manifests: Manifests): Promise<Commands | undefined> {
  const modules = manifests.has('go.work') ? await workspaceModules(manifests) : ['.'];
  const present = modules.filter((folder) => manifests.has(posix.join(folder, 'go.mod')));
  if (present.length === 0) return undefined;

  const packages = present.map((folder) => shellWord(`./${posix.join(folder, '...')}`)).join(' ');
  const has = (suffix: string): boolean => manifests.files.some((file) => file.endsWith(suffix));
  // `go test` compiles everything and runs the checks of `go vet` that are never wrong. The rest fail on many sound
  // projects, so they are asked only where there is no test to go by.
  const verify = [...(has('_test.go') ? [] : [`go vet ${packages}`]), `go test ${packages}`];
  return {
    language: 'Go',
    setup: manifests.has('vendor/modules.txt') ? [] : ['go mod download'],
    verify: has('.go') ? verify : [],
  };
}

/** In a workspace, `./...` matches the packages of one module at most. */
async function workspaceModules(manifests: Manifests): Promise<string[]> {
  const lines = (await manifests.text('go.work')).split('\n').map((line) => line.replace(/\/\/.*/, '').trim());
  const folders = lines.map((line) => line.replace(/^use\s+/, '').replace(/^"(.*)"$/, '$1')).filter(Boolean);
  return [...new Set(folders.map((folder) => posix.join(folder, '.')))];
}
