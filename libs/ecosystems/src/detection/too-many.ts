/** Ends detection. With only some projects verified, a change to one of the others would pass unchecked. */
export class TooMany extends Error {}

export function atMost<T>(limit: number, items: T[], noun: string): T[] {
  if (items.length <= limit) return items;
  throw new TooMany(`This repository has ${items.length} ${noun}, and commands are detected for at most ${limit}.`);
}
