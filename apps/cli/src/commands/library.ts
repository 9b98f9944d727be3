import { EXIT, readTextFile, Refusal } from '@andon/home';
import type { Explanation } from '@andon/protocol';
import type { Command } from 'commander';
import { connect, findRun, withApi } from '../connect';
import { explanationLines, importLines, listLines } from '../terminal/library';
import { note, print, printJson } from '../terminal/output';
import { inert, oneLine } from '../terminal/text';
import { command, filled, JSON_OPTION, type JsonOption, withSubcommands } from './define';

const PATH_ARGUMENT = [
  '<path>',
  "the definition's path in its library, such as agents/security/agent.md",
  filled,
] as const;

type ImportOptions = JsonOption & { name?: string; ref?: string; dryRun?: boolean };

interface ExplainOptions extends JsonOption {
  repo?: string;
  base?: string;
  workflow?: string;
  run?: string;
}

async function explanationOf({ repo, base, workflow, run: name }: ExplainOptions): Promise<Explanation> {
  if (name === undefined) {
    const chosen = await (await import('../runs/given-text')).readWorkflow(workflow);
    return (await import('@andon/host/submit')).explainRun({ repo, base, workflow: chosen }, connect);
  }
  if (repo ?? base ?? workflow)
    throw new Refusal('bad_usage', 'A run has its own repository and workflow. Give --run alone.');
  const { connection, run } = await findRun(name);
  return connection.api.explainRun(run.id);
}

const list = command('list', 'List the installed libraries and their definitions', { examples: ['andon library list'] })
  .option(...JSON_OPTION)
  .action(async ({ json }: JsonOption) => {
    const view = await withApi((api) => api.library());
    if (view.problems.length > 0) process.exitCode = EXIT.usage;
    if (json) return printJson(view);
    print(...listLines(view));
    if (view.problems.length > 0) note((await import('@andon/settings')).describeProblems(view.problems));
  });

const explain = command('explain', 'Show the workflow, agents and skills that a run gets, and why', {
  examples: ['andon library explain --repo ~/shop', 'andon library explain --run run-3f2a'],
})
  .argument('[dir|url]', 'the same as --repo', filled)
  .option('--repo <dir|url>', 'the repository (default: the current folder)', filled)
  .option('--base <ref>', "the commit to look at (default: HEAD, or a remote's default branch)", filled)
  .option('--workflow <name|file>', 'an installed workflow, or a workflow file', filled)
  .option('--run <run>', 'show what this earlier run got instead', filled)
  .option(...JSON_OPTION)
  .action(async (repo: string | undefined, options: ExplainOptions) => {
    const explanation = await explanationOf({ repo, ...options });
    if (options.json) printJson(explanation);
    else print(...explanationLines(explanation));
  });

const add = command('import', 'Add a library or a Warp factory, and report what was used, translated and left out', {
  more: 'It runs nothing from the folder. Importing the same library again replaces it.',
  examples: ['andon library import ./factory', 'andon library import https://github.com/acme/agents.git --ref v2'],
})
  .argument('<dir|url>', 'a folder, or a git repository', filled)
  .option('--name <name>', "the name to import it under (default: the library's own)", filled)
  .option('--ref <ref>', 'the branch, tag or commit of a git repository', filled)
  .option('--dry-run', 'report, and change nothing')
  .option(...JSON_OPTION)
  .action(async (location: string, { name, ref, dryRun, json }: ImportOptions) => {
    const { source, files } = await (await import('@andon/library/fetch')).fetchFiles(location, ref);
    const request = { source, files: (await import('@andon/host/settings')).valid(files), name, dryRun };
    const report = await withApi((api) => api.importLibrary(request));
    if (json) printJson(report);
    else print(...importLines(report));
  });

const remove = command('remove', 'Remove an imported library', { examples: ['andon library remove acme-factory'] })
  .argument('<name>', "the library's name, as `andon library list` shows it", filled)
  .option(...JSON_OPTION)
  .action(async (name: string, { json }: JsonOption) => {
    await withApi((api) => api.removeLibrary(name));
    if (json) printJson({ removed: name });
    else print(`Removed ${oneLine(name)}. Runs under way keep what they started with.`);
  });

const show = command('show', 'Print a definition', {
  examples: ['andon library show agents/security/agent.md > agent.md'],
})
  .argument(...PATH_ARGUMENT)
  .option('--library <name>', 'from this library (default: the one that takes precedence)', filled)
  .option('--built-in', 'print the version that ships with Andon')
  .option(...JSON_OPTION)
  .action(async (path: string, { library, builtIn, json }: JsonOption & { library?: string; builtIn?: boolean }) => {
    const view = await withApi((api) => api.definition({ path, library }));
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
  .argument('<file>', 'a file with the new text, or - for standard input', filled)
  .option(...JSON_OPTION)
  .action(async (path: string, file: string, { json }: JsonOption) => {
    const text = await readTextFile(file, 'definition');
    const view = await withApi((api) => api.saveDefinition({ path, text }));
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
    await withApi((api) => api.resetDefinition(path));
    if (json) printJson({ reset: path });
    else print(`Dropped the saved ${oneLine(path)}.`);
  });

export const library: Command = withSubcommands(
  command('library', 'List, explain, import and edit workflows, agents, skills and scorers', {
    examples: ['andon library list --json', 'andon library explain', 'andon library import ./factory'],
  }),
  [list, explain, add, remove, show, save, reset],
);
