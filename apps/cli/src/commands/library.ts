import { EXIT, Refusal } from '@andon/home';
import type { Command } from 'commander';
import { connect } from '../connect';
import type { ExplainOptions } from '../library/explain';
import { note, print, printJson } from '../terminal/output';
import { inert, oneLine } from '../terminal/text';
import { command, filled, JSON_OPTION, type JsonOption } from './define';

const PATH_ARGUMENT = ['<path>', 'inside a library, such as agents/security/agent.md', filled] as const;

const protocol = (): Promise<typeof import('@andon/protocol')> => import('@andon/protocol');
const views = (): Promise<typeof import('../library/views')> => import('../library/views');

const drop = async (route: string): Promise<void> =>
  void (await (await connect()).api.call('DELETE', route, {})).resume();

const list = command('list', 'List the installed libraries and their definitions', { examples: ['andon library list'] })
  .option(...JSON_OPTION)
  .action(async ({ json }: JsonOption) => {
    const view = await (await connect()).api.get((await protocol()).libraryViewSchema, 'library', {});
    if (view.problems.length > 0) process.exitCode = EXIT.usage;
    if (json) return printJson(view);
    print(...(await views()).listLines(view));
    if (view.problems.length > 0) note((await import('@andon/settings')).describeProblems(view.problems));
  });

const explain = command('explain', 'Show the workflow, agents and skills that a run gets, and why', {
  examples: ['andon library explain --repo ~/shop', 'andon library explain --run run-3f2a'],
})
  .argument('[dir|url]', 'the same as --repo', filled)
  .option('--repo <dir|url>', 'the repository (default: the current folder)', filled)
  .option('--base <ref>', "the commit to look at (default: HEAD, or a remote's default branch)", filled)
  .option('--workflow <name|file>', 'as for andon run', filled)
  .option('--run <run>', 'what an earlier run got, from its record', filled)
  .option(...JSON_OPTION)
  .action(async (repo: string | undefined, options: ExplainOptions & JsonOption) => {
    const explanation = await (await import('../library/explain')).explain({ repo, ...options });
    if (options.json) printJson(explanation);
    else print(...(await views()).explanationLines(explanation));
  });

const add = command('import', 'Add a library or a Warp factory, and report what was used, translated and left out', {
  more: 'It runs nothing from the folder. Importing the same library again replaces it.',
  examples: ['andon library import ./factory', 'andon library import https://github.com/acme/agents.git --ref v2'],
})
  .argument('<dir|url>', 'a folder, or a git repository', filled)
  .option('--name <name>', "in place of the library's own", filled)
  .option('--ref <ref>', 'the branch, tag or commit of a git repository', filled)
  .option('--dry-run', 'report, and change nothing')
  .option(...JSON_OPTION)
  .action(
    async (
      location: string,
      { name, ref, dryRun, json }: JsonOption & { name?: string; ref?: string; dryRun?: boolean },
    ) => {
      const request = { ...(await (await import('../library/fetch-files')).fetchFiles(location, ref)), name, dryRun };
      const report = await (
        await connect()
      ).api.send((await protocol()).importReportSchema, 'POST', 'library/imports', request);
      if (json) printJson(report);
      else print(...(await views()).importLines(report));
    },
  );

const remove = command('remove', 'Remove an imported library', { examples: ['andon library remove acme-factory'] })
  .argument('<name>', 'as `andon library list` shows it', filled)
  .option(...JSON_OPTION)
  .action(async (name: string, { json }: JsonOption) => {
    const path = `library/imports/${encodeURIComponent(name)}`;
    await drop(path);
    if (json) printJson({ removed: name });
    else print(`Removed ${oneLine(name)}. Runs in flight keep what they started with.`);
  });

const show = command('show', 'Print a definition', {
  examples: ['andon library show agents/security/agent.md > agent.md'],
})
  .argument(...PATH_ARGUMENT)
  .option('--library <name>', 'from this library (default: the one that takes precedence)', filled)
  .option('--built-in', "Andon's own version")
  .option(...JSON_OPTION)
  .action(async (path: string, { library, builtIn, json }: JsonOption & { library?: string; builtIn?: boolean }) => {
    const { definitionViewSchema } = await protocol();
    const view = await (await connect()).api.get(definitionViewSchema, 'library/definition', { path, library });
    if (builtIn && view.origin !== 'built-in' && view.builtInText === null)
      throw new Refusal('not_found', `Andon has no version of its own of ${oneLine(path)}. Leave out --built-in.`);
    if (json) printJson(view);
    else print(inert((builtIn && view.builtInText) || view.text).replace(/\n$/, ''));
  });

const save = command('save', 'Validate a definition, and save it for all later runs', {
  more: 'It takes precedence over any other at that path. Exit code 2, with line and cause, if it is invalid.',
  examples: ['andon library save agents/security/agent.md agent.md'],
})
  .argument(...PATH_ARGUMENT)
  .argument('<file>', 'its text, or - for standard input', filled)
  .option(...JSON_OPTION)
  .action(async (path: string, file: string, { json }: JsonOption) => {
    const text = await (await import('../runs/text-file')).readTextFile(file, 'definition');
    const { definitionViewSchema } = await protocol();
    const view = await (await connect()).api.send(definitionViewSchema, 'PUT', 'library/definition', { path, text });
    if (json) printJson(view);
    else
      print(
        view.origin === 'saved'
          ? `Saved ${oneLine(path)}.`
          : `${oneLine(path)} is the built-in text, which upgrades keep current.`,
      );
  });

const reset = command('reset', 'Drop the saved version of a definition', {
  examples: ['andon library reset agents/security/agent.md'],
})
  .argument(...PATH_ARGUMENT)
  .option(...JSON_OPTION)
  .action(async (path: string, { json }: JsonOption) => {
    const route = `library/definition?path=${encodeURIComponent(path)}`;
    await drop(route);
    if (json) printJson({ reset: path });
    else print(`Dropped the saved ${oneLine(path)}.`);
  });

export const library: Command = command(
  'library',
  'List, explain, import and edit workflows, agents, skills and scorers',
  {
    examples: ['andon library list --json', 'andon library explain', 'andon library import ./factory'],
  },
);
for (const each of [list, explain, add, remove, show, save, reset]) library.addCommand(each);
