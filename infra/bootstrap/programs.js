import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { PrivateApt } from './apt.js';
import { SERVERS } from './catalogue.js';
import { addLauncher } from './launchers.js';
import { withLock } from './lock.js';
import { programsFolder } from './path.js';
import { say, SetupError } from './report.js';

const MAX_NAMED = 8;

function isUsable({ command, alternatives = [], oldest }) {
  const names = [command, ...alternatives];
  const paths = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return paths.some((path) => {
    if (!oldest) return existsSync(path);
    const result = spawnSync(path, ['--version'], { encoding: 'utf8', timeout: 30_000 });
    if (result.status !== 0) return false;
    const [major, minor] = (/\d+\.\d+/.exec(result.stdout)?.[0] ?? '').split('.').map(Number);
    return major > oldest[0] || (major === oldest[0] && minor >= oldest[1]);
  });
}

const missingOf = (programs) => programs.filter((program) => !isUsable(program));
const labels = (list) => list.map((program) => program.label).join(', ');

function install(apt, program, folder) {
  const name = program.packageName(apt);
  const libraries = apt.missingLibraries(name);
  const listed = libraries.length > MAX_NAMED ? `${libraries.length} libraries` : libraries.join(', ');
  say(`  ${name}${listed && `, with ${listed}`}`);

  const root = join(folder, name);
  const unfinished = `${root}.unfinished`;
  rmSync(unfinished, { recursive: true, force: true });
  apt.unpack([name, ...(program.companions ?? []), ...libraries], unfinished);
  rmSync(root, { recursive: true, force: true });
  renameSync(unfinished, root);
  for (const file of program.files?.(name) ?? []) {
    if (existsSync(join(root, file))) addLauncher(join(folder, 'bin'), root, file);
  }
  program.finish?.(root, join(folder, 'bin'));
}

function failureOf(work, { elsewhere = [] }) {
  try {
    work();
    return [];
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    return [error.message].concat(elsewhere);
  }
}

function installAll(missing, folder) {
  if (missing.length === 0) return;
  say(`Unpacking packages from this system's apt sources into ${folder} (no service is installed):`);
  const scratch = mkdtempSync(join(tmpdir(), 'andon-apt-'));
  chmodSync(scratch, 0o755); // Under root, apt downloads as a user of its own.
  let complaints = '';
  try {
    const apt = new PrivateApt(scratch);
    complaints = apt.update();
    // One package that the sources lack must not keep the others away.
    const failures = missing.flatMap((program) => failureOf(() => install(apt, program, folder), program));
    if (failures.length > 0) throw new SetupError(failures.join('\n'));
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    const remedy = `Fix the network or the apt sources, or put these on PATH yourself: ${labels(missingOf(missing))}.`;
    throw new SetupError([complaints, error.message, remedy].filter(Boolean).join('\n'));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Unpacks the programs that are missing from PATH, which `extendPath` has extended. */
export async function installPrograms(programs = SERVERS) {
  const missing = missingOf(programs);
  if (missing.length === 0) return;
  if (spawnSync('apt-get', ['--version']).error) {
    throw new SetupError(
      `Andon needs ${labels(missing)}, and installs programs only where there is apt (Debian, Ubuntu). ` +
        "Install them with this system's package manager and put them on PATH.",
    );
  }

  const folder = programsFolder();
  try {
    mkdirSync(join(folder, 'bin'), { recursive: true });
  } catch (error) {
    throw new SetupError(`Cannot create ${folder} (${error.code}). Set HOME to a folder that you may write to.`);
  }
  await withLock(folder, () => installAll(missingOf(programs), folder));

  const unusable = missingOf(programs);
  if (unusable.length > 0) {
    throw new SetupError(
      `Andon needs ${labels(unusable)}. What this system's packages gave (in ${join(folder, 'bin')}) is too old ` +
        'or does not run. Put a working copy on PATH.',
    );
  }
}
