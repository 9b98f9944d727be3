import type { TestCase } from '@andon/ecosystems';

type Named = Pick<TestCase, 'name' | 'file'>;

/** The name without what may differ from run to run: times, ports, addresses, random ids and temporary paths. */
export const steadyName = (name: string): string =>
  name.replace(/\/tmp\/\S+/g, '#').replace(/[\w.:-]+/g, (word) => (word.length > 3 && /\d/.test(word) ? '#' : word));

/** Without its suites. */
const ownName = (name: string): string => name.split(/ [>›] |::/).at(-1) ?? name;

/** The name without its parameters or subtests. */
export const stemOf = (name: string): string => name.replace(/(?<=\w)[[(/].*| [[(].*/s, '');

/** The function that a test is, in languages where it is one. */
const functionOf = (name: string): string | undefined =>
  /^[\w.$#]+$/.test(ownName(stemOf(name))) ? ownName(stemOf(name)).split(/[.#]/).at(-1) : undefined;

const hasWord = (text: string, word: string | undefined): boolean =>
  !!word && text.includes(word) && text.split(/[^\w$]+/).includes(word);

const quotes = (text: string, name: string): boolean =>
  [...'\'"`'].some((quote) => text.includes(quote + ownName(name).replaceAll(quote, `\\${quote}`) + quote));

/** Whether the text declares this test, or the function whose cases it is one of. */
export const mentions = (text: string, { name }: Named): boolean =>
  quotes(text, name) || hasWord(text, functionOf(name));

/** Whether the test's name is made as it runs, from parameters, data or chance. `text` is that of its file. */
export function isGenerated({ name }: Named, text: string | undefined): boolean {
  const suites = name.split(/ [>›] /).slice(0, -1);
  if (text !== undefined && quotes(text, name)) return !suites.every((suite) => quotes(text, suite));
  if (stemOf(name) !== name) return true;
  return text === undefined ? steadyName(name) !== name : !hasWord(text, functionOf(name));
}
