import { EXIT, type Home, homeOf } from '@andon/home';
import type { Command } from 'commander';
import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { note, print, printJson } from '../terminal/output';
import { oneLine } from '../terminal/text';
import { command, JSON_OPTION, type JsonOption } from './define';

/** What a run started in this folder would read. With nothing there, checking the folder says so. */
function defaultPaths(home: Home): string[] {
  let root = process.cwd();
  while (!existsSync(join(root, '.git')) && dirname(root) !== root) root = dirname(root);
  const here = existsSync(join(root, '.git')) ? relative('.', root) || '.' : '.';
  const holds = (folder: string, names: string[]): boolean => names.some((name) => existsSync(join(folder, name)));
  const paths = [
    ...(holds(here, ['andon.yaml', 'andon.yml', 'workflows', 'agents']) ? [here] : []),
    ...(holds(home.root, ['config.yaml', 'config.yml', 'library']) ? [home.root] : []),
  ];
  return paths.length > 0 ? paths : [here];
}

export const check: Command = command('check', 'Validate settings, a workflow, an agent or a library', {
  more: 'Exit code 2, with file, line and cause, if anything is invalid.',
  examples: ['andon check', 'andon check workflows/hotfix.md'],
})
  .argument('[path]', "a file or folder (default: this repository's andon.yaml, and your config.yaml and library)")
  .option(...JSON_OPTION)
  .action(async (path: string | undefined, { json }: JsonOption) => {
    const [{ checkPath }, { describeProblems }] = await Promise.all([
      import('@andon/library'),
      import('@andon/settings'),
    ]);
    const home = homeOf(process.env);
    const reports = await Promise.all(
      (path === undefined ? defaultPaths(home) : [path]).map((each) => checkPath(each, home)),
    );
    const checked = [...new Set(reports.flatMap((report) => report.checked))];
    // A broken library is a problem of every file that relies on it.
    const problems = [
      ...new Map(reports.flatMap((report) => report.problems).map((each) => [JSON.stringify(each), each])).values(),
    ];

    if (problems.length > 0) process.exitCode = EXIT.usage;
    if (json) printJson({ ok: problems.length === 0, checked, problems });
    else if (problems.length > 0) note(describeProblems(problems));
    else print(...checked.map((file) => `${oneLine(file)} is valid.`));
  });
