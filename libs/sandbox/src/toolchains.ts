import { collect, type Host } from '@andon/ecosystems';
import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { isWithin, type Mount, readOnly } from './mount';
import { SYSTEM_FOLDERS } from './system';

const TOOLCHAINS = collect(({ toolchain }) => toolchain);
/** A project in any language may build with these. */
const BUILD_TOOLS = ['git', 'make', 'cmake', 'ninja', 'just', 'gcc', 'clang', 'protoc', 'rg'];
const TOOLS = [...BUILD_TOOLS, ...TOOLCHAINS.flatMap(({ programs }) => programs)];

// The parts of an installation that hold programs. Settings and credentials lie beside them, and stay out.
const PARTS = ['bin', 'lib', 'lib64', 'libexec', 'include', 'share'];
const MORE_PARTS: [marker: string, parts: string[]][] = [
  ['shims', ['shims', 'versions', 'version', 'plugins']],
  ...TOOLCHAINS.flatMap(({ parts = {} }) => Object.entries(parts)),
];
const INTERPRETERS = TOOLCHAINS.flatMap(({ interpreters = {} }) => Object.entries(interpreters));

export interface Toolchains {
  path: string[];
  mounts: Mount[];
  env: Record<string, string>;
  /** Installation folders, whose settings files have to be covered where a mount shows them. */
  prefixes: string[];
  /** Changes when a tool is installed, upgraded or switched. */
  versions: string[];
}

/** Follows the host's PATH. `granted` are the folders that the operator mounts, whose programs all count. */
export function findToolchains(host: Host, granted: readonly string[]): Toolchains {
  const { home } = host;
  const shared = [home, join(home, '.local'), '/', '/opt'].filter(existsSync).flatMap((at) => [at, realpathSync(at)]);
  const isVisible = (path: string): boolean => [...SYSTEM_FOLDERS, ...granted].some((at) => isWithin(path, at));
  const found: Toolchains = { path: [], mounts: [], env: {}, prefixes: [], versions: [] };
  const expose = (path: string): void => {
    if (existsSync(path) && !isVisible(path)) found.mounts.push(readOnly(path));
  };

  function addPrefix(prefix: string): void {
    if (found.prefixes.includes(prefix) || shared.includes(prefix)) return;
    found.prefixes.push(prefix);
    const has = (marker: string): boolean => existsSync(join(prefix, marker));
    const more = MORE_PARTS.flatMap(([marker, parts]) => (has(marker) ? parts : []));
    for (const part of [...PARTS, ...more]) expose(join(prefix, part));
    for (const [marker, program] of INTERPRETERS) if (has(marker)) addProgram(join(prefix, program));
    if (has('shims')) found.versions.push(...['version', 'versions'].map((at) => stamp(join(prefix, at))));
  }

  function addProgram(program: string): void {
    if (!existsSync(program)) return;
    const real = realpathSync(program);
    found.versions.push(stamp(real));
    const ownPackage = TOOLCHAINS.map((toolchain) => toolchain.packageOf?.(real)).find(Boolean);
    const prefix = installationOf(dirname(real));
    if (ownPackage) expose(ownPackage);
    else if (prefix && !shared.includes(prefix)) addPrefix(prefix);
    else expose(real);
    // Links often lead through a name such as /opt/tool/current, which has to exist too.
    for (let hop = program; lstatSync(hop).isSymbolicLink();) {
      hop = resolve(realpathSync(dirname(hop)), readlinkSync(hop));
      if (!existsSync(hop)) break;
      if (hop !== real && !isVisible(hop) && !isWithin(hop, '/etc/alternatives')) {
        found.mounts.push({ kind: 'link', at: hop, target: real });
      }
    }
  }

  for (const folder of searchPath(host)) {
    const programs = TOOLS.map((tool) => join(folder, tool)).filter((at) => statOf(at)?.isFile());
    const prefix = installationOf(folder);
    if (!isVisible(folder) && (programs.length === 0 || isUnusable(folder, host))) continue;
    found.path.push(folder);
    programs.forEach(addProgram);
    if (prefix && !shared.includes(prefix)) addPrefix(prefix);
    else if (!isVisible(folder)) {
      // A folder such as ~/.local/bin also holds a person's own scripts, so only known tools are shown.
      const links = programs.filter((at) => realpathSync(at) !== at);
      found.mounts.push(...links.map((at): Mount => ({ kind: 'link', at, target: realpathSync(at) })));
    }
  }

  const others = TOOLCHAINS.flatMap((toolchain) => toolchain.find?.(host) ?? []);
  others.flatMap(({ installations = [] }) => installations).forEach(addPrefix);
  for (const { shown = [], versionFiles = [], env } of others) {
    shown.forEach(expose);
    found.versions.push(...versionFiles.map(stamp));
    Object.assign(found.env, env);
  }
  for (const name of TOOLCHAINS.flatMap(({ variables = [] }) => variables)) {
    if (host.env[name]) found.env[name] = host.env[name];
  }
  return found;
}

function searchPath({ env }: Host): string[] {
  const folders = [...(env.PATH ?? '').split(':'), dirname(process.execPath), '/usr/bin', '/bin'];
  return [...new Set(folders.filter(isAbsolute).map((folder) => resolve(folder)))].filter(existsSync);
}

function installationOf(folder: string): string | undefined {
  return ['bin', 'shims'].includes(basename(folder)) ? dirname(folder) : undefined;
}

/** Another project's dependencies, or shims whose version manager cannot work without the host's home. */
function isUnusable(folder: string, host: Host): boolean {
  if (TOOLCHAINS.some((toolchain) => toolchain.isUnusable?.(folder, host))) return true;
  return basename(folder) === 'shims' && !existsSync(join(folder, '../versions'));
}

function statOf(path: string): ReturnType<typeof statSync> {
  return existsSync(path) ? statSync(path) : undefined;
}

function stamp(path: string): string {
  const stat = statOf(path);
  return `${path} ${stat?.size} ${stat?.mtimeMs}`;
}
