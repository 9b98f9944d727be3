import { anyOf, collect } from '@andon/ecosystems';
import { posix } from 'node:path';

export interface BaseFiles {
  paths: readonly string[];
  read(path: string): Promise<string | undefined>;
}

/** What the verify commands lead to on the base. Read from their words, so it errs towards too much. */
export interface CommandInputs {
  /** Names of package scripts. */
  scripts: Set<string>;
  /** Shell scripts, and the files of task runners such as make, whether or not they exist. */
  isCommandFile(path: string): boolean;
  /** Programs of the project's own that a command starts, and files that it names as its settings. */
  programs: Set<string>;
}

const SCRIPTS = collect(({ commands }) => commands?.scripts);
export const SCRIPT_FILES = SCRIPTS.flatMap(({ files }) => files);
const SCRIPT_RUNNER = anyOf(SCRIPTS.map(({ runner }) => runner));
const TASK_FILES: [runner: RegExp, file: RegExp][] = [
  [/\b(g?make|MAKE)\b/, /(^|\/)((GNU)?[Mm]akefile|[^/]*\.mk)$/],
  [/\bjust\b/, /(^|\/)\.?justfile$/i],
  [/\btask\b/, /(^|\/)Taskfile\.ya?ml$/i],
  ...collect(({ commands }) => commands?.taskFiles),
];
/** Words that stand before the file that a command runs: interpreters, wrappers, options and variables. */
const LAUNCHERS = anyOf(collect(({ commands }) => commands?.launchers));
const LEADING = new RegExp(`^((ba|z)?sh|source|\\.|exec|then|do|else|env|run|-.*|\\w+=.*|${LAUNCHERS.source})$`);
/** After an interpreter, the file is what is checked, and not what checks. */
const PARSES_ONLY = '--check';
// A short option has other meanings, as in `gcc -c cart.c`, so its file must also be named like settings.
const SETTINGS_OPTION =
  /(?<=\s--(config|configuration|config-file|settings|rcfile|options)[ =]['"]?)[\w./-]+|(?<=\s-[cs][ =]['"]?)(?=[\w./-]*(\.conf(ig)?\b|\.\w+rc\b|\.(ini|cfg|toml|xml|jsonc?|ya?ml|neon)\b))[\w./-]+/g;
const MOST_FILES = 500;

export function scriptsOf(manifest: string | undefined): Map<string, string> {
  try {
    const { tasks, scripts = tasks } = JSON.parse(manifest?.trimStart() ?? '') as { scripts?: object; tasks?: object };
    return new Map(
      Object.entries(scripts ?? {}).map(([name, script]) => [
        name,
        typeof script === 'string' ? script : JSON.stringify(script),
      ]),
    );
  } catch {
    return new Map();
  }
}

export async function findCommandInputs(
  commands: readonly string[],
  base: BaseFiles,
  touched: readonly string[],
): Promise<CommandInputs> {
  // The scripts of a package that the change leaves alone matter only where they lead on to others: at the root.
  const folders = new Set([
    '.',
    ...touched.flatMap((path) => path.split('/').map((_, depth, parts) => parts.slice(0, depth).join('/') || '.')),
  ]);
  const tracked = new Set(base.paths);
  const manifests = [...folders]
    .flatMap((folder) => SCRIPT_FILES.map((name) => posix.join(folder, name)))
    .filter((path) => tracked.has(path));
  const defined = (await Promise.all(manifests.map((path) => base.read(path)))).flatMap((text) => [...scriptsOf(text)]);
  const known = defined.map(([name]) => name);

  const texts = new Set(commands);
  const scripts = new Set<string>();
  const programs = new Set<string>();
  const commandFiles = new Set<string>();
  const taskFiles = new Set<RegExp>();
  // A set's loop also visits what is added during it.
  for (const text of texts) {
    if (SCRIPT_RUNNER.test(text)) for (const name of namesIn(text, known)) scripts.add(name);
    for (const [name, script] of defined) if (scripts.has(name)) texts.add(script);
    for (const [runner, file] of TASK_FILES) if (runner.test(text)) taskFiles.add(file);

    const started = [...startedBy(text), ...(text.match(SETTINGS_OPTION) ?? [])].flatMap((word) =>
      [...folders].map((folder) => posix.join(folder, word)),
    );
    const tasks = [...taskFiles].flatMap((file) =>
      base.paths.filter((path) => file.test(path) && folders.has(posix.dirname(path))),
    );
    for (const path of [...started.filter((file) => tracked.has(file)), ...tasks]) {
      if (programs.has(path) || commandFiles.has(path) || programs.size + commandFiles.size >= MOST_FILES) continue;
      const content = (await base.read(path)) ?? '';
      const isShell = tasks.includes(path) || /\.(ba)?sh$/.test(path) || /^#!.*\b(ba|z)?sh\b/.test(content);
      (isShell ? commandFiles : programs).add(path);
      if (isShell) texts.add(content);
    }
  }
  return {
    scripts,
    programs,
    isCommandFile: (path) => commandFiles.has(path) || [...taskFiles].some((file) => file.test(path)),
  };
}

function namesIn(text: string, known: readonly string[]): string[] {
  const words = (text.match(/[\w:.*-]+/g) ?? []).map((word) =>
    SCRIPTS.reduce((name, scripts) => scripts.nameOf?.(name) ?? name, word),
  );
  const names = words.flatMap((word) =>
    /\w.*\*/.test(word) ? known.filter((name) => name.startsWith(word.split('*')[0] ?? '')) : word,
  );
  return names.flatMap((name) => [name, `pre${name}`, `post${name}`]);
}

function startedBy(text: string): string[] {
  const commands = text.split(/[;&|(\n]/).map((command) => command.match(/[^\s"'@)]+/g) ?? []);
  return commands.flatMap((words) => {
    const started = words.find((word) => word === PARSES_ONLY || !LEADING.test(word));
    return started && started !== PARSES_ONLY ? started : [];
  });
}
