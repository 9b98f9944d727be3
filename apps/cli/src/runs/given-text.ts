import { Refusal } from '@andon/home';
import { answerRequestSchema, isIssueUrl, ticketSchema } from '@andon/protocol';
import { existsSync, statSync } from 'node:fs';
import type { z } from 'zod';
import { note } from '../terminal/output';
import { shellWord } from '../terminal/text';
import { readTextFile } from './text-file';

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

export async function readTicket(words: string[], file: string | undefined): Promise<string> {
  const text = await readGiven('ticket', ticketSchema, words, file);
  // Taken as the ticket, the name of a file would spend money on nothing.
  if (file === undefined && (text === '-' || (existsSync(text) && statSync(text).isFile()))) {
    throw new Refusal(
      'bad_ticket',
      `The ticket is only a file's name. To read that file, use --file ${shellWord(text)}.`,
    );
  }
  if (isIssueUrl(text) && !/\/issues\/\d/.test(text)) {
    throw new Refusal(
      'bad_ticket',
      "The ticket is only a URL, and not an issue's. Give the text itself, or use --file.",
    );
  }
  return text;
}

export const readAnswer = (words: string[], file: string | undefined): Promise<string> =>
  readGiven('answer', answerRequestSchema.shape.text, words, file);
