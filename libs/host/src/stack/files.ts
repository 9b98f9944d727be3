import { type Home, isDiskFull, messageOf, Refusal } from '@andon/home';
import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const FILES = {
  token: 'token',
  log: 'stack.log',
  servers: 'servers',
  record: 'stack/stack.json',
  apiRecord: 'stack/api.json',
  /** Present after a person stopped the stack, until it next starts. */
  stopped: 'stack/stopped',
  /** Held by whoever is starting or stopping the stack, or deciding to. */
  changeLock: 'stack/change.lock',
  /** Shared by the commands that the stack must not stop under. */
  useLock: 'stack/use.lock',
} as const;

export const fileOf = (home: Home, name: keyof typeof FILES): string => join(home.root, FILES[name]);

export function prepareHome(home: Home): void {
  try {
    mkdirSync(join(home.root, 'stack'), { recursive: true, mode: 0o700 });
    chmodSync(home.root, 0o700);
  } catch (error) {
    if (isDiskFull(error)) throw error;
    throw new Refusal(
      'home_unusable',
      `Andon cannot keep its data in ${home.root} (${messageOf(error)}). Set ANDON_HOME to a folder of your own.`,
    );
  }
}

export const markStopped = (home: Home): void => writePrivate(fileOf(home, 'stopped'), '');

export const readIfPresent = (file: string): string | undefined =>
  existsSync(file) ? readFileSync(file, 'utf8') : undefined;

/** A reader sees the old content or the new, and only the owner sees either. */
export function writePrivate(file: string, content: string): void {
  const temporary = `${file}.${process.pid}`;
  writeFileSync(temporary, content, { mode: 0o600 });
  renameSync(temporary, file);
}
