/** With no patterns, it matches nothing. */
export const anyOf = (patterns: readonly RegExp[], flags = ''): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|') || '(?!)', flags);

/** Matches a path that ends in one of these names. */
export const anyName = (names: readonly RegExp[], flags = ''): RegExp =>
  new RegExp(`(^|/)(${anyOf(names).source})$`, flags);

/** The first group of each match. */
export const captures = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map(([, group = '']) => group);

/** The sum of the numbers that the patterns capture. */
export const sumOf = (text: string, patterns: RegExp[]): number =>
  patterns.flatMap((pattern) => captures(text, pattern)).reduce((sum, count) => sum + Number(count), 0);

export const withoutBom = (text: string): string => text.replace(/^\uFEFF/, '');

export const withoutSpace = (text: string): string => text.replace(/\s/g, '');
