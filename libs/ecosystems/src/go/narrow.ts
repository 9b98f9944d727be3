import { posix } from 'node:path';
import { captures } from '../formats/patterns';
import type { ToolCall } from '../reports/wrapper';

const TEST_FILE = /_test\.go$/;

/** The tests of a testify suite are methods, which may stand in another file than the function that runs them. */
export const testsIn = (source: string): { functions: string[]; methods: string[] } => ({
  functions: captures(source, /^func ((?:Test|Example|Fuzz)[\p{L}\d_]*)\(/gmu),
  methods: captures(source, /^func \([^)]*\) (Test[\p{L}\d_]*)\(/gmu),
});

/** A test function, or without a name, all those of the file's package. */
interface Wanted {
  name?: string;
  file?: string;
}

/** Unset where a part of a name is no function's. It may be a subtest's, which `-run` cannot ask for alone. */
function wantedOf(
  { tests, files: paths, names }: NonNullable<ToolCall['only']>,
  { files }: ToolCall,
): Wanted[] | undefined {
  const everywhere = (): string[] => [...files.find(TEST_FILE).keys()].map((path) => posix.relative(files.root, path));
  const isSearch = names.length > 0 && paths.length === 0;
  const declared = (isSearch ? everywhere() : paths.filter((path) => TEST_FILE.test(path))).flatMap(
    (file): Wanted[] => {
      const { functions, methods } = testsIn(files.read(posix.join(files.root, file)));
      return [...functions.map((name) => ({ name, file })), ...(methods.length > 0 ? [{ file }] : [])];
    },
  );
  const topOf = (name: string): string => name.replace(/\/.*/s, '');
  const matches = names.map((part) => declared.filter(({ name }) => name?.includes(topOf(part))));
  const isNamed = names.length > 0 && matches.every((found) => found.length > 0);
  if (isSearch && !isNamed) return undefined;
  return [...tests.map(({ name, file }) => ({ name: topOf(name), file })), ...(isNamed ? matches.flat() : declared)];
}

/** To the functions that hold the wanted tests, and to their packages, since every other would still be linked. */
export function narrow(call: ToolCall, cwd: string, args: readonly string[]): readonly string[] {
  const wanted = call.only && wantedOf(call.only, call);
  if (!wanted) return args;
  const names = new Set(wanted.map(({ name }) => name));
  // The command's own `-run` comes later, and wins.
  const run = names.has(undefined) ? [] : [`-run=^(${[...names].join('|')})$`];
  if (wanted.some(({ file }) => !file) || args.some((arg) => /^--?args$/.test(arg))) return [...run, ...args];

  const folders = wanted.map(({ file = '' }) => posix.dirname(posix.join(call.files.root, file)));
  const tags = /(?:^|\0)(--?tags[=\0][^\0]*)/.exec(args.join('\0'))?.[1]?.split('\0') ?? [];
  const narrowed = args.flatMap((arg, index) => {
    if (!/^[^-].*\.\.\.$/.test(arg) || /^--?coverpkg$/.test(args[index - 1] ?? '')) return arg;
    const listed = call.query(['list', ...tags, '-e', '-find', '-f', '{{.Dir}}', arg], { cwd }).split('\n');
    const packages = listed.filter((folder) => folders.includes(folder));
    // Without any package, Go would take that of the current folder. This one has no tests.
    return packages.length > 0 ? packages : 'unsafe';
  });
  return [...run, ...narrowed];
}
