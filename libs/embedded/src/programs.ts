import { packageRoot } from '@andon/home';
import { execa } from 'execa';
import { join } from 'node:path';
import which from 'which';
import { EmbeddedServerError } from './embedded-server-error';

type ProgramName = 'postgres' | 'nats-server' | 'git' | 'pg_dump' | 'pg_restore';

export interface Program {
  path: string;
  major: number;
  minor: number;
  version: string;
}

export interface ProgramCheck {
  name: ProgramName;
  ok: boolean;
  /** The version, or the cause and the remedy. */
  detail: string;
}

const CLIENT_REMEDY = "Run `andon doctor --install`, or install PostgreSQL's client programs.";

const GIT_REMEDY =
  "Install git with your system's package manager. On Ubuntu 22.04, first run `sudo add-apt-repository ppa:git-core/ppa`.";

interface Requirement {
  major: number;
  minor: number;
  remedy: string;
}

const requirements: Record<ProgramName, Requirement> = {
  postgres: { major: 14, minor: 0, remedy: 'Run `andon doctor --install`, or set ANDON_DATABASE_URL.' },
  'nats-server': { major: 2, minor: 9, remedy: 'Run `andon doctor --install`, or set ANDON_NATS_URL.' },
  pg_dump: { major: 14, minor: 0, remedy: CLIENT_REMEDY },
  pg_restore: { major: 14, minor: 0, remedy: CLIENT_REMEDY },
  git: { major: 2, minor: 38, remedy: GIT_REMEDY },
};

/** Only delivery needs more, for `merge-tree --write-tree`. */
const GIT_WITHOUT_DELIVERY: Requirement = { ...requirements.git, minor: 34 };

/** The program, or what is wrong with it. */
async function examine(path: string, { major, minor }: Requirement): Promise<Program | string> {
  const result = await execa(path, ['--version'], { reject: false, timeout: 30_000 });
  const match = /(\d+)\.(\d+)(\.\d+)?/.exec(result.stdout);
  if (result.failed || !match) return `${path} does not run: ${result.stderr || 'it gave no version'}.`;

  const program = { path, major: Number(match[1]), minor: Number(match[2]), version: match[0] };
  if (program.major > major || (program.major === major && program.minor >= minor)) return program;
  return `${path} is version ${program.version}, and Andon needs ${major}.${minor} or later.`;
}

/** Every usable copy on PATH, newest first. Git is run by its name, so only its first copy counts. */
export async function findProgram(name: ProgramName, needed = requirements[name]): Promise<[Program, ...Program[]]> {
  const paths = (await which(name, { all: true, nothrow: true, path: process.env.PATH })) ?? [];
  const results = await Promise.all(
    paths.slice(0, name === 'git' ? 1 : undefined).map((path) => examine(path, needed)),
  );
  const [newest, ...older] = results
    .filter((result) => typeof result !== 'string')
    .sort((a, b) => b.major - a.major || b.minor - a.minor);
  if (newest) return [newest, ...older];

  const cause = results.find((result) => typeof result === 'string') ?? `${name} is not on PATH.`;
  throw new EmbeddedServerError(`${cause} ${needed.remedy}`);
}

async function checkProgram(name: ProgramName, needed?: Requirement): Promise<ProgramCheck> {
  try {
    const [program] = await findProgram(name, needed);
    return { name, ok: true, detail: program.version };
  } catch (error) {
    if (!(error instanceof EmbeddedServerError)) throw error;
    return { name, ok: false, detail: error.message };
  }
}

export const checkGit = ({ delivers }: { delivers: boolean }): Promise<ProgramCheck> =>
  checkProgram('git', delivers ? requirements.git : GIT_WITHOUT_DELIVERY);

export function checkPrograms(use = { delivers: true }): Promise<ProgramCheck[]> {
  return Promise.all([checkProgram('postgres'), checkProgram('nats-server'), checkGit(use)]);
}

/** Unpacks whichever of PostgreSQL, nats-server and bubblewrap are missing. Progress and causes go to stderr. */
export async function installPrograms(): Promise<void> {
  const installer = join(packageRoot, 'infra', 'bootstrap', 'install-programs.js');
  const result = await execa(process.execPath, [installer], { stdio: ['ignore', 2, 2], reject: false });
  if (result.failed) throw new EmbeddedServerError('The missing programs were not installed. The cause is above.');
}
