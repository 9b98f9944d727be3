/** Text from the repository as one word of an `sh` command. */
export function shellWord(text: string): string {
  return /^[\w./@-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** The option once for each value. */
export const repeated = (option: string, values: readonly string[]): string[] =>
  values.map((value) => `${option} ${value}`);
