import { appendFileSync } from 'node:fs';
import type { JournalEntry } from '../../reports/journal';
import { request } from './request';

const TEXT_CHARACTERS = 2400;
// Tests replace these.
const [append, stringify] = [appendFileSync, JSON.stringify];

export type Write = (entry: JournalEntry) => void;

const bounded = (_: string, value: unknown): unknown =>
  typeof value === 'string' && value.length > 2 * TEXT_CHARACTERS
    ? `${value.slice(0, TEXT_CHARACTERS)}…${value.slice(-TEXT_CHARACTERS)}`
    : value;

export function openJournal(runner: string, scope?: { file?: string; isolates?: boolean }): Write {
  const path = `${request().output}/${String(process.hrtime.bigint()).padStart(20, '0')}-${process.pid}`;
  const write: Write = (entry) => append(path, `${stringify(entry, bounded)}\n`);
  write({ event: 'start', runner, ...scope });
  return write;
}

/** The message, and the frames that lie in the project. */
export function describeError(error: unknown): string {
  const { message, stack } = Object(error) as { message?: unknown; stack?: unknown };
  const said = typeof message === 'string' ? message : typeof error === 'string' ? error : '';
  const trace = typeof stack === 'string' ? stack : '';
  return (trace.includes(said) ? trace : `${said}\n${trace}`)
    .split('\n')
    .filter((line) => !/^\s+at .*(node:|node_modules\/|\/hooks\/node\/main\.cjs|<anonymous>\)$)/.test(line))
    .join('\n');
}

/** One file may run in several projects of a runner, which finish in any order. */
export const idIn = (project: string | undefined, file: string, name: string): string | undefined =>
  project ? `${file}::${name} (${project})` : undefined;
