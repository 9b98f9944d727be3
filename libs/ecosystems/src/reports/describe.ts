import type { BrokenSuite, TestCase } from './test-report';

const LONGEST_LABEL = 300;
/** These would steer a terminal, or reorder the words that follow the name. */
const UNSEEN = /[\p{Cc}\p{Bidi_Control}]/gu;
const MOST_MESSAGES = 20;
const MOST_NAMES = 200;
const ALL_MESSAGES_CHARACTERS = 20_000;

/** A test or a suite as people and agents are told of it. */
export function labelOf({ name, file }: Pick<TestCase, 'name' | 'file'>): string {
  const label = !file || name.includes(file) ? name : `${name} (${file})`;
  return label.replace(/\s+/g, ' ').replace(UNSEEN, '\uFFFD').slice(0, LONGEST_LABEL);
}

/** For agents: each failure by name, the first ones with their messages. */
export function describeFailures(
  failures: readonly (TestCase | BrokenSuite)[],
  shorten: (message: string, mostCharacters: number) => string,
  word = 'FAILED',
): string[] {
  const each = Math.floor(ALL_MESSAGES_CHARACTERS / Math.min(failures.length, MOST_MESSAGES));
  const told = failures
    .slice(0, MOST_MESSAGES)
    .map((failure) => `${word} ${labelOf(failure)}\n${shorten(failure.message ?? '', each)}`.trim());
  const named = failures.slice(MOST_MESSAGES, MOST_NAMES).map((failure) => `${word} ${labelOf(failure)}`);
  const rest = failures.length > MOST_NAMES ? [`and ${failures.length - MOST_NAMES} more`] : [];
  return [...told, [...named, ...rest].join('\n')].filter(Boolean);
}
