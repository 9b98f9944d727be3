import { execa } from 'execa';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { programsFolder } from '../../infra/bootstrap/path.js';

/** The path of the program on PATH, or else of conda-forge's in that version. */
export async function condaProgram(name: string, version: string): Promise<string> {
  const prefix = join(programsFolder(), name);
  const program = which.sync(name, { nothrow: true }) ?? join(prefix, 'bin', name);
  if (existsSync(program)) return program;
  if (!which.sync('micromamba', { nothrow: true }))
    throw new Error(`Put ${name} on PATH, or micromamba, which installs it.`);
  const options = ['--yes', '--no-deps', '--prefix', prefix, '--channel', 'conda-forge'];
  await execa('micromamba', ['create', ...options, `${name}=${version}`]);
  return program;
}
