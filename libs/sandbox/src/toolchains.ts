import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { isWithin, type Mount, readOnly } from './mount';
import { SYSTEM_FOLDERS } from './system';

const TOOLS = [
  ...['git', 'make', 'cmake', 'ninja', 'just', 'gcc', 'clang', 'protoc', 'rg'],
  ...['node', 'npm', 'npx', 'corepack', 'pnpm', 'pnpx', 'yarn', 'bun', 'deno'],
  ...['python', 'python3', 'pip', 'pip3', 'pyenv', 'uv', 'uvx', 'poetry', 'pdm', 'hatch', 'tox', 'nox', 'ruff'],
  ...['go', 'gofmt', 'golangci-lint', 'staticcheck', 'cargo', 'rustc', 'rustup'],
  ...['java', 'javac', 'mvn', 'gradle', 'ruby', 'bundle'],
];

// The parts of an installation that hold programs. Settings and credentials lie beside them, and stay out.
const PARTS = ['bin', 'lib', 'lib64', 'libexec', 'include', 'share'];
const MORE_PARTS: Record<string, string[]> = {
  'bin/go': ['src', 'pkg', 'api', 'go.env', 'VERSION'],
  'bin/java': ['conf', 'jre', 'jmods', 'release'],
  'bin/mvn': ['boot', 'conf/logging'],
  'bin/yarn': ['package.json'],
  'conda-meta': ['ssl/cacert.pem', 'ssl/openssl.cnf', 'x86_64-conda-linux-gnu', 'aarch64-conda-linux-gnu'],
  'pyvenv.cfg': ['pyvenv.cfg'],
  shims: ['shims', 'versions', 'version', 'plugins', 'pyenv.d', 'rbenv.d'],
};
const VARIABLES = ['PYENV_ROOT', 'PYENV_VERSION', 'RUSTUP_TOOLCHAIN', 'JAVA_HOME'];

export interface Toolchains {
  path: string[];
  mounts: Mount[];
  env: Record<string, string>;
  /** Installation folders, whose settings files have to be covered where a mount shows them. */
  prefixes: string[];
  /** Changes when a tool is installed, upgraded or switched. */
  versions: string[];
}

export function hostHome(hostEnv: NodeJS.ProcessEnv): string {
  return resolve(hostEnv.HOME || homedir());
}

/** Follows the host's PATH. `granted` are the folders that the operator mounts, whose programs all count. */
export function findToolchains(hostEnv: NodeJS.ProcessEnv, granted: readonly string[]): Toolchains {
  const home = hostHome(hostEnv);
  const shared = [home, join(home, '.local'), '/', '/opt'].filter(existsSync).flatMap((at) => [at, realpathSync(at)]);
  const isVisible = (path: string): boolean => [...SYSTEM_FOLDERS, ...granted].some((at) => isWithin(path, at));
  const found: Toolchains = { path: [], mounts: [], env: {}, prefixes: [], versions: [] };
  const expose = (path: string): void => {
    if (existsSync(path) && !isVisible(path)) found.mounts.push(readOnly(path));
  };

  function addPrefix(prefix: string): void {
    if (found.prefixes.includes(prefix) || shared.includes(prefix)) return;
    found.prefixes.push(prefix);
    const more = Object.entries(MORE_PARTS).flatMap(([mark, parts]) => (existsSync(join(prefix, mark)) ? parts : []));
    for (const part of [...PARTS, ...more]) expose(join(prefix, part));
    // A tool that pipx or uv installed runs on an interpreter that lives elsewhere.
    if (more.includes('pyvenv.cfg')) addProgram(join(prefix, 'bin/python'));
    if (more.includes('shims')) found.versions.push(...['version', 'versions'].map((at) => stamp(join(prefix, at))));
  }

  function addProgram(program: string): void {
    if (!existsSync(program)) return;
    const real = realpathSync(program);
    found.versions.push(stamp(real));
    const npmPackage = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(real)?.[0];
    const prefix = installationOf(dirname(real));
    if (npmPackage) expose(npmPackage);
    else if (prefix && !shared.includes(prefix)) addPrefix(prefix);
    else expose(real);
    // Links often lead through a name such as /opt/node/current, which has to exist too.
    for (let hop = program; lstatSync(hop).isSymbolicLink();) {
      hop = resolve(realpathSync(dirname(hop)), readlinkSync(hop));
      if (!existsSync(hop)) break;
      if (hop !== real && !isVisible(hop) && !isWithin(hop, '/etc/alternatives')) {
        found.mounts.push({ kind: 'link', at: hop, target: real });
      }
    }
  }

  for (const folder of searchPath(hostEnv)) {
    const programs = TOOLS.map((tool) => join(folder, tool)).filter((at) => statOf(at)?.isFile());
    const prefix = installationOf(folder);
    if (!isVisible(folder) && (programs.length === 0 || isUnusable(folder))) continue;
    found.path.push(folder);
    programs.forEach(addProgram);
    if (prefix && !shared.includes(prefix)) addPrefix(prefix);
    else if (!isVisible(folder)) {
      // A folder such as ~/.local/bin also holds a person's own scripts, so only known tools are shown.
      const links = programs.filter((at) => realpathSync(at) !== at);
      found.mounts.push(...links.map((at): Mount => ({ kind: 'link', at, target: realpathSync(at) })));
    }
  }

  if (hostEnv.JAVA_HOME && existsSync(join(hostEnv.JAVA_HOME, 'bin/java'))) addPrefix(resolve(hostEnv.JAVA_HOME));
  const rustup = resolve(hostEnv.RUSTUP_HOME || join(home, '.rustup'));
  if (existsSync(join(rustup, 'toolchains'))) {
    const compilers = readdirSync(join(rustup, 'toolchains')).map((name) => `toolchains/${name}/bin/rustc`);
    found.versions.push(...['settings.toml', ...compilers].map((part) => stamp(join(rustup, part))));
    for (const part of ['toolchains', 'settings.toml']) expose(join(rustup, part));
    found.env.RUSTUP_HOME = rustup;
  }
  for (const name of VARIABLES) if (hostEnv[name]) found.env[name] = hostEnv[name];
  return found;
}

function searchPath(hostEnv: NodeJS.ProcessEnv): string[] {
  const folders = [...(hostEnv.PATH ?? '').split(':'), dirname(process.execPath), '/usr/bin', '/bin'];
  return [...new Set(folders.filter(isAbsolute).map((folder) => resolve(folder)))].filter(existsSync);
}

function installationOf(folder: string): string | undefined {
  return ['bin', 'shims'].includes(basename(folder)) ? dirname(folder) : undefined;
}

/** Another project's dependencies, or shims whose version manager cannot work without the host's home. */
function isUnusable(folder: string): boolean {
  if (folder.endsWith('/node_modules/.bin') || existsSync(join(folder, '../pyvenv.cfg'))) return true;
  if (existsSync(join(folder, 'volta-shim'))) return true;
  return basename(folder) === 'shims' && !existsSync(join(folder, '../versions'));
}

function statOf(path: string): ReturnType<typeof statSync> {
  return existsSync(path) ? statSync(path) : undefined;
}

function stamp(path: string): string {
  const stat = statOf(path);
  return `${path} ${stat?.size} ${stat?.mtimeMs}`;
}
