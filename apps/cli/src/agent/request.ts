import type { Repository } from '@andon/git';
import { type Home, homeOf, messageOf } from '@andon/home';
import { type Library, loadLibrary } from '@andon/library';
import { type Config, parseProjectFile, type ProjectFile } from '@andon/settings';
import { isWriter, type Role } from '@andon/workflow';
import { accessSync, constants, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { readConfig, valid } from '@andon/host/settings';
import { projectFileOf, withIntake } from '@andon/host/repository';
import { readTextFile } from '../runs/text-file';
import { note } from '../terminal/output';
import { chooseAgent, roleNamed } from './choose-agent';
import { badArguments } from './exit-codes';
import { visiblePrompt } from './visible-prompt';

export interface AgentOptions {
  repo?: string;
  base?: string;
  agent?: string;
  model?: string;
  executor?: string;
  /** In seconds. */
  timeout?: number;
  patch?: string;
}

export interface AgentRequest {
  home: Home;
  config: Config;
  library: Library;
  role: Role;
  choice: Pick<AgentOptions, 'agent' | 'model' | 'executor'>;
  prompt: string;
  timeoutMs: number;
  repository: Repository;
  project: ProjectFile;
}

async function readPrompt(role: Role): Promise<string> {
  const remedy = `Give it on standard input, as in \`andon agent ${role} < prompt.md\`.`;
  if (process.stdin.isTTY) throw badArguments(`There is no prompt. ${remedy}`);
  const text = visiblePrompt(role, await readTextFile('-', 'prompt'));
  if (text.trim() === '') throw badArguments(`The prompt is empty. ${remedy}`);
  return text;
}

/** Found out before anything is spent. */
function checkPatchFile(file: string): void {
  try {
    if (statSync(file, { throwIfNoEntry: false })) throw new Error('it already exists');
    accessSync(dirname(resolve(file)), constants.W_OK);
  } catch (error) {
    throw badArguments(`The patch cannot be saved as ${file} (${messageOf(error)}). Give --patch another file.`);
  }
}

/** Reads and checks all that the caller gave. */
export async function readRequest(roleName: string, options: AgentOptions): Promise<AgentRequest> {
  const role = roleNamed(roleName);
  if (options.patch !== undefined) {
    if (!isWriter(role)) throw badArguments(`${role} writes nothing, so there is no patch. Leave --patch out.`);
    checkPatchFile(options.patch);
  }
  const home = homeOf(process.env);
  const config = await readConfig(home);
  const library = valid(await loadLibrary(home));
  // A wrong name is refused before the prompt is waited for.
  chooseAgent(library, role, options.agent);
  const prompt = await readPrompt(role);
  const timeoutMs = (options.timeout ?? config.limits.stepMinutes * 60) * 1000;

  return withIntake(async ({ openRepository }) => {
    const repository = await openRepository({
      location: options.repo ?? '.',
      base: options.base,
      cacheDir: home.cache,
    });
    const project = valid(parseProjectFile((await projectFileOf(repository)) ?? { name: 'andon.yaml', text: '' }));
    if (repository.hasUncommittedWork) {
      note(`Note: the agent sees commit ${repository.baseCommit.slice(0, 12)}, and no uncommitted work.`);
    }
    return { home, config, timeoutMs, library, role, choice: options, prompt, repository, project };
  });
}
