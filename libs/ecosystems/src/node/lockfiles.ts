import type { Lockfile } from '../ecosystem';
import { blocks, type EntryReader } from '../formats/lockfile-entries';

const manifest = 'package.json';
const NO_SCRIPTS = '--ignore-scripts';

/** One version can be installed in several places, each from a source of its own. */
const npmEntries: EntryReader = (text) => {
  const { packages } = JSON.parse(text) as { packages: Record<string, { version?: string; resolved?: string }> };
  return Object.entries(packages)
    .filter(([place]) => place.includes('node_modules/'))
    .map(([place, entry]) => [
      `${place.split('node_modules/').at(-1)} ${entry.version ?? entry.resolved}`,
      JSON.stringify(entry),
    ]);
};

const npm: Omit<Lockfile, 'name'> = {
  manifest,
  read: npmEntries,
  installScript: /"hasInstallScript":true/,
  command: {
    program: 'npm',
    entry: (name) => `node_modules/${name}"`,
    arguments: ({ upgrade }) =>
      [upgrade.length > 0 ? 'update' : 'install', '--package-lock-only', NO_SCRIPTS, '--no-audit', ...upgrade].join(
        ' ',
      ),
  },
};

export const lockfiles: Lockfile[] = [
  {
    name: 'pnpm-lock.yaml',
    manifest,
    read: blocks(/^(?= {0,2}\S)/m, /^ {2}'?\/?(@?[^@\s']+)@([^\s(']*[^\s(':])/),
    installScript: /requiresBuild: true/,
    isDownloaded: true,
    command: {
      program: 'pnpm',
      entry: (name) => `^ {2}'?/?${name}[@/]`,
      arguments: ({ upgrade }) =>
        upgrade.length > 0
          ? `update --recursive --no-save --lockfile-only ${NO_SCRIPTS} ${upgrade.join(' ')}`
          : `install --no-frozen-lockfile --lockfile-only ${NO_SCRIPTS}`,
    },
  },
  {
    name: 'yarn.lock',
    manifest,
    read: blocks(/^(?=\S)/m, /^"?(@?[^@\s"]+)@.*\n +version:? "?([^"\n]+)/),
    isDownloaded: true,
    command: {
      program: 'yarn',
      upgradesByRemoval: true,
      entry: (name) => `^"?${name}@`,
      arguments({ text }) {
        const [, format] = /^__metadata:\s+version: (\d+)/m.exec(text) ?? [];
        if (format === undefined) return `install ${NO_SCRIPTS} --ignore-engines --non-interactive`;
        return `install --no-immutable ${Number(format) < 5 ? '--skip-builds' : '--mode=update-lockfile'}`;
      },
    },
  },
  { name: 'npm-shrinkwrap.json', ...npm },
  { name: 'package-lock.json', ...npm, isDownloaded: true },
  { name: 'bun.lock', manifest, read: blocks(/,?\n/, /^ *"[^"]+": \["(@?[^@"]+)@([^"]+)"/) },
  { name: 'bun.lockb', manifest },
];
