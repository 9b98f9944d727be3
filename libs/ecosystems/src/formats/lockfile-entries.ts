/** Gives a lockfile's packages as `name version`, each with text about it. One may come several times. */
export type EntryReader = (text: string) => [key: string, text: string][];

/** Cuts the text before each match of `start`, and names the pieces that fit `identity`. */
export function blocks(start: RegExp, identity: RegExp): EntryReader {
  return (text) =>
    text.split(start).flatMap((block): [string, string][] => {
      const [, name, version] = identity.exec(block) ?? [];
      return name ? [[`${name} ${version}`, block.trim()]] : [];
    });
}

export const tomlPackages = blocks(/^(?=\[\[package\]\]|\[metadata\])/m, /^name = "(.+)"\nversion = "(.+)"/m);

export const tomlEntry = (name: string): string => `^name = "${name.replace(/\\\.|[-_]/g, '[-_.]')}"`;
