import type { Ecosystem } from './declarations';
import { goArguments } from './go';

export interface LockPurpose {
  /** Packages to move to the newest release that the manifests allow. */
  upgrade: readonly string[];
  /** The lockfile that the command starts from. */
  text: string;
  /** The file that `Locker.rewrites` names, in the base and in the change. */
  manifest: { before: string; after: string };
  /** The writer has finished, so what nothing imports is not needed. */
  isFinal: boolean;
  hasGoWorkspace: boolean;
}

export interface Locker {
  ecosystem: Ecosystem;
  tool: string;
  lockfile: string;
  /** Matches a package's entry in the lockfile. `name` is a pattern. */
  entry(name: string): string;
  /** The tool's arguments. Each is one word that needs no quoting. */
  lock(purpose: LockPurpose): string;
  /** For a tool that has no sound way to upgrade in a workspace: it resolves anew what its lockfile lacks. */
  forgets?: boolean;
  /** A manifest that the command completes. */
  rewrites?: string;
}

const NO_SCRIPTS = '--ignore-scripts';
const tomlEntry = (name: string): string => `^name = "${name.replace(/\\\.|[-_]/g, '[-_.]')}"`;
const each = (option: string, names: readonly string[]): string => names.map((name) => ` ${option} ${name}`).join('');

const npm = (lockfile: string): Locker => ({
  ...{ ecosystem: 'node', tool: 'npm', lockfile },
  entry: (name) => `node_modules/${name}"`,
  lock: ({ upgrade }) =>
    [upgrade.length > 0 ? 'update' : 'install', '--package-lock-only', NO_SCRIPTS, '--no-audit', ...upgrade].join(' '),
});

/** Where a folder has several lockfiles of one ecosystem and setup names none of their tools, the first counts. */
export const LOCKERS: readonly Locker[] = [
  {
    ...{ ecosystem: 'node', tool: 'pnpm', lockfile: 'pnpm-lock.yaml' },
    entry: (name) => `^ {2}'?/?${name}[@/]`,
    lock: ({ upgrade }) =>
      upgrade.length > 0
        ? `update --recursive --no-save --lockfile-only ${NO_SCRIPTS} ${upgrade.join(' ')}`
        : `install --no-frozen-lockfile --lockfile-only ${NO_SCRIPTS}`,
  },
  {
    ...{ ecosystem: 'node', tool: 'yarn', lockfile: 'yarn.lock', forgets: true },
    entry: (name) => `^"?${name}@`,
    lock({ text }) {
      const [, format] = /^__metadata:\s+version: (\d+)/m.exec(text) ?? [];
      if (format === undefined) return `install ${NO_SCRIPTS} --ignore-engines --non-interactive`;
      return `install --no-immutable ${Number(format) < 5 ? '--skip-builds' : '--mode=update-lockfile'}`;
    },
  },
  npm('npm-shrinkwrap.json'),
  npm('package-lock.json'),
  {
    ...{ ecosystem: 'python', tool: 'uv', lockfile: 'uv.lock', entry: tomlEntry },
    lock: ({ upgrade }) => `lock${each('--upgrade-package', upgrade)}`,
  },
  {
    ...{ ecosystem: 'python', tool: 'poetry', lockfile: 'poetry.lock', entry: tomlEntry },
    // Poetry 1 upgrades everything without an option that Poetry 2 refuses.
    lock: ({ upgrade }) =>
      upgrade.length > 0
        ? `update --lock --no-interaction ${upgrade.join(' ')}`
        : 'lock --no-interaction $(poetry lock --help | grep -om1 -e --no-update)',
  },
  {
    ...{ ecosystem: 'rust', tool: 'cargo', lockfile: 'Cargo.lock', entry: tomlEntry },
    lock: ({ upgrade }) => (upgrade.length > 0 ? `update${each('--package', upgrade)}` : 'update --workspace'),
  },
  {
    ...{ ecosystem: 'go', tool: 'go', lockfile: 'go.sum', rewrites: 'go.mod' },
    entry: (name) => `^${name} `,
    lock: goArguments,
  },
];

/** Names reach a shell and a tool's options, so nothing else passes. */
export const PACKAGE_NAME = /^[@\w][\w@./~-]{0,213}$/;

export function entryPattern(locker: Locker, name: string): RegExp {
  return new RegExp(locker.entry(name.replaceAll('.', '\\.')), 'im');
}
