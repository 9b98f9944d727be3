import { readTextFile, Refusal } from '@andon/home';
import type { NewRun } from '@andon/host/submit';
import {
  answerRequestSchema,
  idempotencyKeySchema,
  isIssueUrl,
  type StartRequest,
  startRequestSchema,
  ticketSchema,
} from '@andon/protocol';
import { existsSync, statSync } from 'node:fs';
import type { z } from 'zod';
import { note } from '../terminal/output';
import { shellWord } from '../terminal/text';

async function readGiven(what: string, schema: z.ZodString, words: string[], file?: string): Promise<string> {
  const refuse = (message: string): Refusal => new Refusal(`bad_${what}`, message);
  if (file !== undefined && words.length > 0) throw refuse(`The ${what} is given twice. Use an argument or --file.`);
  if (words.length > 1) throw refuse(`The ${what} came as ${words.length} arguments. Put it in quotes.`);

  const text = file === undefined ? words[0] : await readTextFile(file, what);
  if (text === undefined) throw refuse(`There is no ${what}. Give it in quotes, or with --file.`);
  const problem = schema.safeParse(text).error?.issues[0];
  if (problem) throw refuse(problem.message);
  // Only such text can hide anything, and the parser is slow to load.
  if (/[<[|]/.test(text) && (await import('@andon/guards')).removeHiddenText(text).comments > 0)
    note(`Note: part of the ${what} is left out, as a Markdown page would hide it. Put it in backticks to keep it.`);
  return text;
}

async function readTicket(words: string[], file: string | undefined): Promise<string> {
  const text = await readGiven('ticket', ticketSchema, words, file);
  // Taken as the ticket, the name of a file would spend money on nothing.
  if (file === undefined && (text === '-' || (existsSync(text) && statSync(text).isFile()))) {
    throw new Refusal(
      'bad_ticket',
      `The ticket is just the name of a file. To read that file, use --file ${shellWord(text)}.`,
    );
  }
  if (isIssueUrl(text) && !/\/issues\/\d/.test(text)) {
    throw new Refusal(
      'bad_ticket',
      'The ticket is a URL, but not the URL of an issue. Give the text itself, or use --file.',
    );
  }
  return text;
}

export const readAnswer = (words: string[], file: string | undefined): Promise<string> =>
  readGiven('answer', answerRequestSchema.shape.text, words, file);

/** The name of an installed workflow has no dot and no slash. */
export async function readWorkflow(choice: string | undefined): Promise<StartRequest['workflow']> {
  if (choice === undefined || !/[./]/.test(choice)) return choice;
  return { name: choice, text: await readTextFile(choice, 'workflow') };
}

export interface RunOptions extends Pick<NewRun, 'repo' | 'project' | 'base' | 'ref' | 'allowProtected'> {
  file?: string;
  workflow?: string;
  patch?: string;
  maxCost?: number;
  idempotencyKey?: string;
}

/** Checks the options of `andon run`, and reads the files that they name. */
export async function readNewRun(words: string[], options: RunOptions): Promise<NewRun> {
  const { repo, project, base, ref, allowProtected, maxCost } = options;
  const problems = {
    '--ref': startRequestSchema.shape.ref.safeParse(ref),
    '--allow-protected': startRequestSchema.shape.allowProtected.safeParse(allowProtected),
    '--idempotency-key': idempotencyKeySchema.optional().safeParse(options.idempotencyKey),
  };
  for (const [option, { error }] of Object.entries(problems)) {
    if (error)
      throw new Refusal('bad_usage', `${option} cannot be used: ${error.issues[0]?.message.replace(/\.$/, '')}.`);
  }
  const ticket = await readTicket(words, options.file);
  const workflow = await readWorkflow(options.workflow);
  const patch = options.patch === undefined ? undefined : await readTextFile(options.patch, 'patch');
  const overrides = maxCost === undefined ? undefined : { runCostUsd: maxCost };
  return { ticket, workflow, patch, overrides, repo, project, base, ref, allowProtected };
}
