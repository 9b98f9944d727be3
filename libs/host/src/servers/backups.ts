import { findProgram } from '@andon/embedded';
import { EXIT, homeOf, isDiskFull, messageOf, Refusal } from '@andon/home';
import { EventRepository, rebuild, sharesSessions, withDatabase } from '@andon/store';
import { execa } from 'execa';
import { existsSync } from 'node:fs';
import { open, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { prepareFor, withHomeDatabase } from './database';

// Roles belong to a server, and are made again on the first start.
const PORTABLE = ['--no-owner', '--no-acl'];
const OUTSIDE_THE_DATABASE = ['credentials.key', 'audit/signing-key.pem', 'token', 'config.yaml', 'library'];
const LOG_IN_LIST = / TABLE DATA \S+ events /;

/** Others can read a command line, so the password goes by the environment. */
async function runTool(name: 'pg_dump' | 'pg_restore', args: string[], databaseUrl?: string): Promise<string> {
  const [{ path }] = await findProgram(name);
  const url = databaseUrl ? new URL(databaseUrl) : undefined;
  const password = url && (url.searchParams.get('password') ?? decodeURIComponent(url.password));
  if (url?.searchParams.has('password')) url.searchParams.delete('password');
  const target = url ? ['--no-password', `--dbname=${Object.assign(url, { password: '' }).href}`] : [];
  const result = await execa(path, [...target, ...args], {
    env: password ? { PGPASSWORD: password } : {},
    reject: false,
  });
  if (result.failed) throw new Error(result.stderr || `${name} was ended`);
  return result.stdout;
}

/** pg_dump and pg_restore empty their session's search path, after which the services would find no table there. */
async function requireOwnSession(databaseUrl: string): Promise<void> {
  if (!(await sharesSessions(databaseUrl))) return;
  throw new Refusal(
    'bad_setting',
    'ANDON_DATABASE_URL names a pooler in transaction mode, whose other clients a backup or a restore would break. ' +
      'For this command, set it to PostgreSQL itself, or to a pool in session mode.',
  );
}

/** One consistent snapshot, while the services go on. The file gets its name only once it is whole. */
async function dump(databaseUrl: string, file: string): Promise<{ bytes: number }> {
  await requireOwnSession(databaseUrl);
  if (!(await withDatabase(databaseUrl, (database) => new EventRepository(database).hasEvents()))) {
    const remedy = 'Check ANDON_HOME and ANDON_DATABASE_URL.';
    throw new Refusal('nothing_to_back_up', `The database holds no event, so there is nothing to back up. ${remedy}`);
  }
  const unfinished = `${file}.${process.pid}.unfinished`;
  try {
    await (await open(unfinished, 'wx', 0o600)).close();
    const leftOut = ['step_role', 'workers'].map((table) => `--exclude-table-data=${table}`);
    await runTool('pg_dump', ['--format=custom', ...PORTABLE, ...leftOut, `--file=${unfinished}`], databaseUrl);
    // A hard link would be atomic, but the shares and buckets that backups go to have none.
    if (existsSync(file)) throw new Error('a file of that name has appeared meanwhile');
    await rename(unfinished, file);
    return { bytes: (await stat(file)).size };
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const code = isDiskFull(error) ? 'disk_full' : 'backup_failed';
    throw new Refusal(code, `No backup was written to ${file}: ${messageOf(error)}`, EXIT.failed);
  } finally {
    await rm(unfinished, { force: true });
  }
}

async function checkBackup(file: string): Promise<void> {
  const list = await runTool('pg_restore', ['--list', '--', file]).catch((error: unknown) => {
    if (error instanceof Refusal) throw error;
    return messageOf(error);
  });
  if (LOG_IN_LIST.test(list)) return;
  const cause = !existsSync(file) ? 'there is no such file' : list.startsWith(';') ? 'it holds no event log' : list;
  throw new Refusal('bad_backup', `${file} cannot be restored (${cause}). Name a file that \`andon backup\` wrote.`);
}

/** Restores all or nothing, and then proves it: every stream's chain is checked and every run is folded. */
async function restore(databaseUrl: string, file: string): Promise<{ runs: number; events: number }> {
  await requireOwnSession(databaseUrl);
  if (await withDatabase(databaseUrl, (database) => new EventRepository(database).hasTable())) {
    const remedy =
      'Restore into a new ANDON_HOME, or a new database at ANDON_DATABASE_URL, before anything starts there.';
    throw new Refusal(
      'database_in_use',
      `This database has Andon's tables already, and is never overwritten. ${remedy}`,
    );
  }
  await runTool('pg_restore', [...PORTABLE, '--single-transaction', '--', file], databaseUrl).catch(
    (error: unknown) => {
      throw new Refusal(
        isDiskFull(error) ? 'disk_full' : 'restore_failed',
        `Nothing was restored: ${messageOf(error)}`,
        EXIT.failed,
      );
    },
  );
  await prepareFor('operator', databaseUrl);
  return withDatabase(databaseUrl, async (database) => {
    const events = await new EventRepository(database).checkChains();
    return { runs: await rebuild(database), events };
  }).catch((error: unknown) => {
    if (isDiskFull(error)) throw error;
    const remedy = 'Do not start Andon on this database. Restore an earlier backup into a new one.';
    throw new Refusal('bad_backup', `The restored log is inconsistent: ${messageOf(error)} ${remedy}`, EXIT.failed);
  });
}

/** `notIncluded` is what a backup of the database lacks, as far as this home has it. */
export async function writeBackup(
  env: NodeJS.ProcessEnv,
  file: string,
): Promise<{ bytes: number; notIncluded: string[] }> {
  if (existsSync(file)) throw new Refusal('bad_usage', `${file} exists, and is not overwritten. Name a new file.`);
  const home = homeOf(env);
  const { bytes } = await withHomeDatabase(home, env, (url) => dump(url, file));
  return { bytes, notIncluded: OUTSIDE_THE_DATABASE.map((name) => join(home.root, name)).filter(existsSync) };
}

export async function restoreBackup(env: NodeJS.ProcessEnv, file: string): Promise<{ runs: number; events: number }> {
  await checkBackup(file);
  return withHomeDatabase(homeOf(env), env, (url) => restore(url, file));
}
