import type { Repository } from '@andon/git';
import { removeHiddenText } from '@andon/guards';
import { type Home, homeOf, messageOf } from '@andon/home';
import { openProject, readConfig, valid } from '@andon/host/settings';
import { loadLibrary } from '@andon/library';
import type { ProjectFile } from '@andon/settings';
import { spellInvisible } from '@andon/step/standalone';
import { isReviewer, isWriter, type Role, roleSchema } from '@andon/workflow';
import { accessSync, constants, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { type AgentChoice, chooseAgent } from './choose-agent';
import { badArguments } from './exit-codes';

const STARTS_AS_DIFF = /^(diff --git |--- a\/|(commit|From) [0-9a-f]{40})/;

/** `timeout` is in seconds. */
export type AgentOptions = AgentChoice['options'] & { repo?: string; base?: string; timeout?: number; patch?: string };

export interface AgentRequest extends AgentChoice {
  home: Home;
  options: AgentOptions;
  prompt: string;
  repository: Repository;
  project: ProjectFile;
}

export interface Caller extends Pick<AgentChoice, 'env' | 'note'> {
  /** Gives nothing if no input is there to read. */
  readPrompt(): Promise<string> | undefined;
  onHiddenText(removed: { comments: number; characters: number }): void;
}

/** A ticket loses what a forge's page hides. Code under review has to be seen whole, so there it is spelt out. */
function visiblePrompt(role: Role, prompt: string, caller: Caller): string {
  if (isReviewer(role) || role === 'FOREMAN' || STARTS_AS_DIFF.test(prompt)) return spellInvisible(prompt);
  const { text, ...removed } = removeHiddenText(prompt);
  if (removed.comments + removed.characters > 0) caller.onHiddenText(removed);
  return text;
}

async function readPrompt(role: Role, caller: Caller): Promise<string> {
  const remedy = `Give it on standard input, as in \`andon agent ${role} < prompt.md\`.`;
  const given = await caller.readPrompt();
  if (given === undefined) throw badArguments(`There is no prompt. ${remedy}`);
  const text = visiblePrompt(role, given, caller);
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
export async function readRequest(roleName: string, options: AgentOptions, caller: Caller): Promise<AgentRequest> {
  const { env, note } = caller;
  const { data: role } = roleSchema.safeParse(roleName.toUpperCase());
  if (!role) throw badArguments(`There is no role "${roleName}". Choose from ${roleSchema.options.join(', ')}.`);
  if (options.patch !== undefined) {
    if (!isWriter(role)) throw badArguments(`${role} writes nothing, so there is no patch. Leave --patch out.`);
    checkPatchFile(options.patch);
  }
  const home = homeOf(env);
  const config = await readConfig(home);
  const library = valid(await loadLibrary(home));
  // A wrong name is refused before the prompt is waited for.
  chooseAgent(library, role, options.agent);
  const prompt = await readPrompt(role, caller);
  const { repository, project } = await openProject(home, options.repo ?? '.', options.base);
  if (repository.hasUncommittedWork)
    note(`Note: the agent sees commit ${repository.baseCommit.slice(0, 12)}, and no uncommitted work.`);
  return { home, env, note, config, library, role, options, prompt, repository, project };
}
