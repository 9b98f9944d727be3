import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJson } from '../bootstrap/checkout.js';
import type { Knockout } from './knockouts';

const builtFiles = (root: string): string[] =>
  (readJson(join(root, 'dist/.current')) as string[]).map((name) => join('dist', name));

/** An installation that runs by itself, without the chunks of earlier builds. */
export function copyBuild(root: string, folder: string): void {
  for (const part of ['package.json', 'bin', 'library', 'infra/bootstrap', 'dist/.current', ...builtFiles(root)]) {
    cpSync(join(root, part), join(folder, part), { recursive: true });
  }
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'));
}

function replacementsOf({
  guard,
  name = guard,
  firstParameter,
  wrap,
  replace,
}: Knockout): NonNullable<Knockout['replace']> {
  if (replace) return replace;
  // Declarations are hoisted, so even a list of functions that is built as the module loads gets the wrapper.
  const wrapperOf = (built: string): string =>
    `function ${built}(...args) { return (${String(wrap)})(${built}$original, ...args); }\n`;
  // The bundler numbers functions that share a name.
  const head = firstParameter ? `(${name}\\d*)(?=\\(${firstParameter})` : `(${name})(?=\\(| = )`;
  const declaration = new RegExp(`^(async function|function|var) ${head}`, 'gm');
  return [[declaration, (_, kind, built = name) => `${wrapperOf(built)}${kind} ${built}$original`]];
}

/** Throws unless each replacement fits exactly one place, as a guard that stayed in would prove nothing. */
export function applyKnockout(folder: string, knockout: Knockout): void {
  for (const [pattern, replacement] of replacementsOf(knockout)) {
    let places = 0;
    for (const file of builtFiles(folder).map((name) => join(folder, name))) {
      const text = readFileSync(file, 'utf8').replaceAll(pattern, (...match: string[]) => {
        places++;
        return typeof replacement === 'string' ? replacement : replacement(...match);
      });
      writeFileSync(file, text);
    }
    if (places !== 1) throw new Error(`The replacement fits ${places} places in the build: ${pattern}`);
  }
}
