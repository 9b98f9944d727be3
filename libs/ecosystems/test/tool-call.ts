import { posix } from 'node:path';
import type { JournalEntry } from '../src/reports/journal';
import type { ToolCall, Wrapper } from '../src/reports/wrapper';

interface Script {
  /** By path from the root. */
  files?: Record<string, string>;
  /** The files that the tool writes. */
  writes?: Record<string, string>;
  output?: string;
  exitCodes?: number[];
  query?: (args: readonly string[]) => string;
  only?: Partial<ToolCall['only']>;
}

/** Runs a wrapper around a tool that does as the script says. */
export async function wrap(wrapper: Wrapper, command: string, script: Script = {}) {
  const { writes, output = '', exitCodes = [], query = () => '', only } = script;
  const texts = { ...script.files };
  const at = (path: string): string => posix.relative('/repo', path);
  const paths = (): string[] => Object.keys(texts).map((path) => `/repo/${path}`);
  const [entries, started, printed]: [JournalEntry[], string[], string[]] = [[], [], []];
  const print = (line: string): void => void printed.push(line);
  const exitCode = await wrapper({
    ...{ args: command.split(' '), cwd: '/repo', query, print, printError: print },
    only: only && { tests: [], files: [], names: [], ...only },
    record: (entry) => void entries.push(entry),
    files: {
      root: '/repo',
      exists: (path) => at(path) in texts,
      list: (folder) => paths().flatMap((path) => (posix.dirname(path) === folder ? posix.basename(path) : [])),
      read: (path) => texts[at(path)] ?? '',
      open: (path) => ({ path, chunks: () => [...(texts[at(path)] ?? '')] }),
      find: (name) =>
        new Map(paths().flatMap((path) => (name.test(posix.basename(path)) ? [[path, texts[at(path)]!]] : []))),
    },
    run(args, onLine) {
      Object.assign(texts, writes);
      for (const line of output ? output.split('\n') : []) onLine(line);
      return Promise.resolve(exitCodes[started.push(args.join(' ')) - 1] ?? 0);
    },
  });
  const tests = entries.flatMap((entry) => ('id' in entry ? `${entry.event} ${entry.id}` : []));
  const broken = entries.filter(({ event }) => event === 'broken');
  return { exitCode, entries, tests, broken, started, printed };
}
