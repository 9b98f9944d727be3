import type { EvalOptions } from '@andon/evals';
import { InvalidArgumentError, type Command } from 'commander';
import { command, dollarAmount, filled, JSON_OPTION, type JsonOption, RUN_ARGUMENT, wholeNumber } from './define';

function plainName(value: string): string {
  if (/^[A-Za-z0-9][\w-]{0,79}$/.test(value)) return value;
  throw new InvalidArgumentError('Give a name of up to 80 letters, digits, - and _.');
}

const list = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value.split(',').map((part) => filled(part).trim()),
];

const listSets = command('list', 'Name the sets and the saved reports, or the cases of one set', {
  examples: ['andon eval list', 'andon eval list --set reviewer'],
})
  .option('--set <name|dir>', 'list the cases of this set', filled)
  .option(...JSON_OPTION)
  .action(async (_options, self: Command) => (await import('../evals/cases')).list(self.optsWithGlobals()));

const compare = command('compare', 'Show what changed between two evals', {
  more: 'A difference is called better or worse only when its 95% interval leaves out zero.',
  examples: ['andon eval compare before after'],
})
  .argument('<before>', "a report's name, or its JSON file")
  .argument('<after>', 'the same, for the later eval')
  .option(...JSON_OPTION)
  .action(async (before: string, after: string, _options, self: Command) =>
    (await import('../evals/compare')).compareReports(before, after, self.optsWithGlobals<JsonOption>()),
  );

const add = command('add', 'Turn a run, or a defect that a person found in it, into a case', {
  more: 'It calls no model.',
  examples: [
    'andon eval add run-3f2a',
    'andon eval add run-3f2a --defect src/cart.js:41-44 --about "Rounds before it adds" --twin run-9c1d',
  ],
})
  .argument(...RUN_ARGUMENT)
  .option('--set <name|dir>', 'the set to add to (default: team)', filled)
  .option('--name <name>', "the case's name (default: the run's id)", plainName)
  .option('--about <text>', 'a note for people, which no agent sees', filled)
  .option('--hidden <dir>', "tests to judge a fix by, laid out as in the repository (default: the run's own)", filled)
  .option('--defect <file:lines>', "make a review case: where the run's change is wrong (repeatable)", list)
  .option('--twin <run|file>', 'with --defect: the same change without the defect, on the same base', filled)
  .option(...JSON_OPTION)
  .action(async (run: string, _options, self: Command) =>
    (await import('../evals/cases')).add(run, self.optsWithGlobals()),
  );

const mine = command('mine', "Make cases from a repository's past fixes", {
  more: "It keeps a fix whose tests fail before it and pass after it. It runs the repository's checks in the sandbox, and calls no model.",
  examples: ['andon eval mine', 'andon eval mine --repo ../shop --set shop --limit 20'],
})
  .option('--repo <dir>', 'the repository (default: the current folder)', filled)
  .option('--set <name|dir>', 'the set to add to (default: mined)', filled)
  .option('--limit <n>', 'stop after this many new cases', wholeNumber(1, 200), 10)
  .option('--depth <n>', 'how many commits to look through', wholeNumber(1, 10_000), 300)
  .option('--all', 'take any commit that changes code and tests, even if its message speaks of no fix')
  .option(...JSON_OPTION)
  .action(async (_options, self: Command) => (await import('../evals/cases')).mine(self.optsWithGlobals()));

export const evaluate: Command = command('eval', 'Measure Andon on a fixed set of cases', {
  more:
    'It runs them one at a time with delivery off, and asks before it spends. ' +
    'Exit codes: 0 every trial reached a verdict, 1 one ended in an error, 2 bad usage or no consent.',
  examples: [
    'andon eval',
    'andon eval --set reviewer --effort high --max-cost 30 --yes',
    'andon eval --set mined --repeats 3 --label before',
  ],
})
  .option('--set <name|dir>', 'default, reviewer, a set of your own, or a folder (default: default)', filled)
  .option('--case <glob>', 'only the cases with such a name (repeatable)', list)
  .option('--effort <levels>', "such as high,low (default: the set's sweep, else each agent's own)", list)
  .option('--model <name>', 'the model or tier for every agent', filled)
  .option('--workflow <name>', "an installed workflow, in place of the case's usual one", filled)
  .option('--repeats <n>', 'how often to run each case (default: 1)', wholeNumber(1, 20))
  .option('--max-cost <dollars>', 'lower the ceiling', dollarAmount)
  .option('--grade', 'have the scorers grade every run (default: whole tickets only)')
  .option('--no-grade', 'have them grade none')
  .option('--label <name>', "the report's name (default: the set and the time)", plainName)
  .option('--yes', 'spend up to the ceiling without asking')
  .option(...JSON_OPTION)
  .helpCommand(false)
  .action(async (options: EvalOptions) => (await import('../evals/run')).run(options));

for (const subcommand of [listSets, compare, add, mine]) evaluate.addCommand(subcommand);

// Commander lets a subcommand pass its parent's options, which would then do nothing.
evaluate.hook('preAction', (_self, chosen) => {
  const stray = evaluate.options.find(
    (option) =>
      evaluate.getOptionValueSource(option.attributeName()) === 'cli' &&
      !chosen.options.some(({ long }) => long === option.long),
  );
  if (stray) chosen.error(`error: unknown option '${stray.long}'`);
});
