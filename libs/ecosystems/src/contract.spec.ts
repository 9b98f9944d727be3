import { packageRoot } from '@andon/home';
import { matcherOf } from '@andon/run';
import { commandLine } from '@andon/settings';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { SANDBOX, hostWith } from '../test/host';
import { ProjectFiles } from './detection/project-files';
import type { Ecosystem } from './ecosystem';
import {
  anyName,
  restorableKindOf,
  configuresRunner,
  countPassed,
  describeLockfileChange,
  detectCommands,
  detectTraits,
  entryPattern,
  isLockfile,
  isManifest,
  manifestKindOf,
  USUAL_TEST_PATHS,
} from './index';
import * as listed from './list';

/** Each ecosystem's `example.yaml`: a small project, and what Andon should make of it. */
interface Example {
  /** By path. Each lockfile holds one package, leftpad. Each manifest with settings for the checks sets one. */
  files: Record<string, string>;
  dependencies?: string[];
  verify?: string[];
  tests?: string[];
  runnerSettings?: string[];
  /** Settings in the host's home that name https://packages.example/, with the token hunter2. */
  hostFiles?: Record<string, string>;
  /** What its runner prints when two tests pass. */
  twoPassed?: string;
}

const repositoryOf = (files: Record<string, string>) => ({
  files: Object.keys(files),
  read: async (path: string) => files[path],
});
const expectShell = (command: string) => expect(() => execFileSync('sh', ['-n', '-c', command])).not.toThrow();

describe.each<[string, Ecosystem]>(Object.entries(listed))('%s', (name, ecosystem) => {
  const { languages = {}, detection, files = [], lockfiles = [], paths = {}, toolchain, registries, tests } = ecosystem;
  const example: Example = parse(readFileSync(join(packageRoot, 'libs/ecosystems/src', name, 'example.yaml'), 'utf8'));

  /** The example's first file of a kind. */
  function fileOf(kind: RegExp): [path: string, text: string] {
    const found = Object.entries(example.files).filter(([path]) => anyName([kind]).test(path));
    expect(found).not.toEqual([]);
    return found[0];
  }

  it("gives its example's languages and dependencies, and no other ecosystem's", async () => {
    const traits = await detectTraits(repositoryOf(example.files));
    expect(traits.languages.map((language) => language.name).sort()).toEqual(Object.keys(languages).sort());
    expect([...traits.dependencies.keys()]).toEqual(example.dependencies ?? []);
  });

  it("gives its example's commands, which a shell can read", async () => {
    const { setup, verify } = await detectCommands(repositoryOf(example.files));
    expect(verify).toEqual(example.verify ?? []);
    expect(verify.length > 0).toBe(detection !== undefined);
    [...setup, ...verify].map(commandLine).forEach(expectShell);
  });

  it("knows which of its example's files are tests, and which configure a runner", () => {
    const all = Object.keys(example.files);
    expect(all.filter(matcherOf(USUAL_TEST_PATHS))).toEqual(example.tests ?? []);
    expect(all.filter(configuresRunner)).toEqual(example.runnerSettings ?? []);
    expect(example.runnerSettings !== undefined).toBe(paths.runnerSettings !== undefined);
  });

  it('names files by patterns that can be joined with others', () => {
    const names: RegExp[] = [...Object.values(paths).flat(), ...files.map((kind) => kind.name)];
    const isJoinable = ({ source, flags }: RegExp) => flags === '' && !/^\^|\$$|\\\d/.test(source);
    expect(names.filter((pattern) => !isJoinable(pattern) || anyName([pattern]).test('src/notes.md'))).toEqual([]);
  });

  if (detection) {
    it('finds nothing in an empty repository, and does not throw on broken manifests', async () => {
      expect(await detection.detect(new ProjectFiles(repositoryOf({})))).toBeUndefined();
      for (const text of ['', '{ [ \0', 'null', '[]']) {
        const broken = repositoryOf(Object.fromEntries(detection.manifests.map((path) => [path, text])));
        await expect(detectCommands(broken)).resolves.toHaveProperty('verify');
      }
    });

    it("has its manifests in the key of setup's cache, and shows them to commands with network", () => {
      expect(detection.manifests.filter((path) => !isManifest(path) || !manifestKindOf(path))).toEqual([]);
    });
  }

  for (const { name: kind, declarations, restoreChecks } of files) {
    if (declarations)
      it(`keeps an unchanged ${kind} as it is`, async () => {
        const [path, text] = fileOf(kind);
        expect(manifestKindOf(path)?.ecosystem).toBe(ecosystem);
        expect(await declarations.merge(text, text)).toBe(text);
      });

    if (restoreChecks)
      it(`restores nothing in an unchanged ${kind}, and notices when its settings are deleted`, () => {
        const [path, text] = fileOf(kind);
        expect(restorableKindOf(path)?.ecosystem).toBe(ecosystem);
        expect(restoreChecks(text, text)).toBeUndefined();
        expect(restoreChecks(text, '')).toBeDefined();
      });
  }

  for (const { name: lockfile, manifest, read, command } of lockfiles) {
    it(`knows ${lockfile} in any folder, and says so when it cannot read one`, () => {
      expect([isLockfile(`a/${lockfile}`), isManifest(`a/${manifest}`)]).toEqual([true, true]);
      expect(describeLockfileChange(lockfile, '', '{[\0')).toContain('no package could be read');
    });

    if (read)
      it(`reads the packages of ${lockfile}`, () => {
        expect(describeLockfileChange(lockfile, '', example.files[lockfile])).toContain('Added (1): leftpad ');
      });

    if (command)
      it(`finds a package in ${lockfile}, and has a command that upgrades it`, () => {
        const text = example.files[lockfile];
        const holds = (wanted: string) => entryPattern(command, wanted).test(text);
        expect(['leftpad', 'left', 'pad'].filter(holds)).toEqual(['leftpad']);
        const context = { text, manifest: { before: '', after: '' }, isFinal: false, hasAbove: () => false };
        const [plain, upgrading] = [[], ['leftpad']].map((upgrade) => command.arguments({ ...context, upgrade }));
        expect(upgrading.includes('leftpad')).toBe(!command.upgradesByRemoval);
        [plain, upgrading].forEach((words) => expectShell(`${command.program} ${words}`));
        expect(toolchain?.programs).toContain(command.program);
        expect(manifestKindOf(manifest)?.ecosystem).toBe(ecosystem);
      });
  }

  if (registries?.hostSettings)
    it("copies the address of the host's registry, and not its token", () => {
      expect(JSON.stringify(example.hostFiles)).toContain('hunter2');
      const copied = registries.hostSettings!(hostWith(example.hostFiles!), SANDBOX).files;
      expect(JSON.stringify(copied)).toContain('https://packages.example/');
      expect(JSON.stringify(copied)).not.toContain('hunter2');
      expect(Object.keys(copied).filter((path) => /^\/|\.\./.test(path))).toEqual([]);
    });

  if (tests?.countPassed)
    it("counts the tests that passed, once, and none in a failure's output", () => {
      expect([tests.countPassed!(example.twoPassed!), countPassed(example.twoPassed!)]).toEqual([2, 2]);
      expect(tests.countPassed!('Segmentation fault\n')).toBe(0);
    });
});
