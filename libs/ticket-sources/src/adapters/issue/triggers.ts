import type { Author, Forge, Issue } from '@andon/forge';
import { keyOfRepository, type ForgeRepository } from '@andon/run';

/** An older label or mention was not written to this installation, or has been given up on. */
export const TRIGGER_AGE_MS = 7 * 86_400_000;

export const keyOfIssue = (repository: ForgeRepository, number: number): string =>
  `${keyOfRepository(repository)}#${number}`;

export const hasLabel = ({ labels }: Pick<Issue, 'labels'>, label: string): boolean =>
  labels.some((name) => name.toLowerCase() === label.toLowerCase());

/** Outside quotations and code, where it is only being talked about. */
export function mentions(body: string, word: string): boolean {
  const said = body.replace(/```[^]*?(```|$)|`[^`\n]*`|^[ \t]*>.*$/gm, ' ');
  return new RegExp(`(?<![\\w/@.-])${word}(?![\\w/-])`, 'i').test(said);
}

export const isWriter = async (forge: Forge, { login, isBot }: Author): Promise<boolean> =>
  login !== null && !isBot && forge.canWrite(login);
