import { requireSpace, type DiskSpace } from '@andon/home';
import { existsSync } from 'node:fs';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { loopback, user } from './access';
import { EmbeddedServerError } from './embedded-server-error';
import { refuseFullDisk } from './listen';
import { lastLines, startOwned } from './owned-process';
import { findProgram } from './programs';

export const database = 'andon';

/** initdb removes what it wrote when it fails, and with that the sign of a full disk. */
const NEW_DATA: DiskSpace = { bytes: 56 * 2 ** 20, inodes: 1500 };

/** PostgreSQL's data in `folder`, and what is done to it while no server runs. The caller holds the folder's lock. */
export class PostgresCluster {
  private constructor(
    private readonly folder: string,
    private readonly lockFd: number,
    readonly program: string,
  ) {}

  /** Chooses the newest PostgreSQL for new data, and for existing data the major version that wrote it. */
  static async at(folder: string, lockFd: number): Promise<PostgresCluster> {
    const programs = await findProgram('postgres');
    const data = join(folder, 'data');
    if (!existsSync(data)) return new PostgresCluster(folder, lockFd, programs[0].path);

    const major = await readFile(join(data, 'PG_VERSION'), 'utf8').then(Number, () => {
      throw new EmbeddedServerError(`${data} has no readable PG_VERSION. Restore it, or move it away to start afresh.`);
    });
    const matching = programs.find((program) => program.major === major);
    if (matching) return new PostgresCluster(folder, lockFd, matching.path);
    throw new EmbeddedServerError(
      `The data in ${data} belongs to PostgreSQL ${major}, and this machine has ${programs[0].major}. ` +
        `Install PostgreSQL ${major}, convert the data with pg_upgrade, or move it away to start afresh.`,
    );
  }

  get data(): string {
    return join(this.folder, 'data');
  }

  /** The data gets its name only once it is whole and on disk, so an interrupted creation is simply done again. */
  async create(password: string): Promise<void> {
    const unfinished = `${this.data}.unfinished`;
    const initdb = join(dirname(this.program), 'initdb');
    await rm(unfinished, { recursive: true, force: true });
    requireSpace(this.folder, NEW_DATA);
    const locale = ['--encoding=UTF8', '--locale=C', '--lc-ctype=C.UTF-8'];
    await this.run(initdb, ['-D', unfinished, '--username=postgres', '--auth=reject', '--no-sync', ...locale]);
    // The superuser has no password, so nobody can log in as it.
    await writeFile(join(unfinished, 'pg_hba.conf'), `host all all ${loopback}/32 scram-sha-256\n`);
    await this.execute(unfinished, [
      `CREATE ROLE ${user} LOGIN CREATEROLE CREATEDB PASSWORD '${password}'`,
      `CREATE DATABASE ${database} OWNER ${user}`,
    ]);
    await this.run(initdb, ['-D', unfinished, '--sync-only']);
    await rename(unfinished, this.data);
  }

  async setPassword(password: string): Promise<void> {
    await this.execute(this.data, [`ALTER ROLE ${user} PASSWORD '${password}'`]);
  }

  /** After a reboot the old pid may belong to another process, and PostgreSQL would then refuse to start. */
  async forgetLastServer(): Promise<void> {
    await rm(join(this.data, 'postmaster.pid'), { force: true });
  }

  private execute(data: string, statements: string[]): Promise<void> {
    const settings = ['--exit_on_error=on', '--log_min_error_statement=panic', `--fsync=${data === this.data}`];
    return this.run(this.program, ['--single', '-D', data, ...settings, 'postgres'], `${statements.join('\n')}\n`);
  }

  private async run(program: string, args: string[], input?: string): Promise<void> {
    const logFile = join(this.folder, 'setup.log');
    const child = startOwned({ program, args, input, logFile, lockFd: this.lockFd, refusesRoot: true });
    const { ok, how } = await child.ended;
    if (ok) return;
    const log = lastLines(await child.readLog());
    refuseFullDisk(this.folder, log);
    const remedy = log.startsWith('unshare:')
      ? 'PostgreSQL refuses root, and this system allows no user namespace. Run Andon as an ordinary user'
      : 'Fix what it reports, or set ANDON_DATABASE_URL';
    throw new EmbeddedServerError(`${program} failed (${how}). ${remedy}:\n${log}`);
  }
}
