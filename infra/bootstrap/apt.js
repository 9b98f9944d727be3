import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from './report.js';

// The system's hooks tidy and index the system's own lists, which this apt never touches.
const withoutHooks = ['Pre-Invoke', 'Post-Invoke', 'Post-Invoke-Success', 'Post-Invoke-Stats']
  .map((hook) => `#clear APT::Update::${hook};\n`)
  .join('');

// LLVM serves only PostgreSQL's JIT, which is off, and Perl only Debian's cluster scripts. A second C library would
// not match the system's loader.
const unwanted = /^lib(llvm|z3|.*perl|c6|c-(?!ares))/;

function run(program, args, cwd) {
  const env = { ...process.env, LC_ALL: 'C' };
  const result = spawnSync(program, args, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });
  if (result.status === 0) return result.stdout;
  throw new SetupError(`${program} failed: ${result.error?.message ?? result.stderr.trim()}`);
}

/** The system's apt sources and keys with lists of its own in `folder`, so that it needs no root and changes nothing. */
export class PrivateApt {
  #folder;

  constructor(folder) {
    this.#folder = folder;
    mkdirSync(join(folder, 'lists', 'partial'), { recursive: true });
    mkdirSync(join(folder, 'cache', 'archives', 'partial'), { recursive: true });
    writeFileSync(join(folder, 'apt.conf'), withoutHooks);
  }

  #apt(program, args, cwd) {
    const options = [
      `Dir::State::Lists=${join(this.#folder, 'lists')}`,
      `Dir::Cache=${join(this.#folder, 'cache')}`,
      'Dir::Cache::pkgcache=pkgcache.bin',
      'Debug::NoLocking=true',
      'Acquire::Languages=none',
      'Acquire::Retries=2',
    ];
    return run(program, ['-c', join(this.#folder, 'apt.conf'), ...options.flatMap((o) => ['-o', o]), ...args], cwd);
  }

  /** Returns apt's complaints. One broken source does not stop the set-up while the others offer the packages. */
  update() {
    try {
      this.#apt('apt-get', ['update', '-o', 'APT::Update::Error-Mode=any']);
      return '';
    } catch (error) {
      return error.message;
    }
  }

  /** Debian's `postgresql` is empty and depends on the release's `postgresql-N`. */
  dependencyOf(name, pattern) {
    const found = pattern.exec(this.#apt('apt-cache', ['depends', name]));
    if (!found) throw new SetupError(`The apt sources offer no ${name}.`);
    return found[0];
  }

  /** The libraries that `name` needs and this system lacks. */
  missingLibraries(name) {
    const plan = this.#apt('apt-get', ['install', '--simulate', '--no-install-recommends', name]);
    return [...plan.matchAll(/^Inst (lib\S+)/gm)].map((line) => line[1]).filter((library) => !unwanted.test(library));
  }

  /** Unpacking runs no package script, so no account, cluster or service is created. */
  unpack(names, target) {
    const downloads = mkdtempSync(join(this.#folder, 'downloads-'));
    this.#apt('apt-get', ['download', ...names], downloads);
    for (const file of readdirSync(downloads)) run('dpkg', ['-x', join(downloads, file), target]);
  }
}
