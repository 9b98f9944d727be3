import type { Api } from '@andon/client';
import { Refusal } from '@andon/home';
import type { StepView } from '@andon/protocol';
import type { Command } from 'commander';
import { text } from 'node:stream/consumers';
import { findRun } from '../connect';
import { linesOf } from '../terminal/lines';
import { colors, note, write, printJson } from '../terminal/output';
import { stepLine } from '../terminal/steps';
import { indented } from '../terminal/text';
import { command, JSON_OPTION, type JsonOption, RUN_ARGUMENT } from './define';

// Test runners colour their output. Spelt out like other controls, the colours would bury it.
const COLOURS = /\p{Cc}\[[\d;]*m/gu;

async function printLog(api: Api, step: StepView): Promise<void> {
  await write(`${colors.bold(stepLine(step, colors, 0))}\n`);
  if (!step.log) return;
  for await (const line of linesOf(api.readOrNotice(step.log)))
    await write(`${indented(line.replace(COLOURS, ''), 4)}\n`);
  await write('\n');
}

export const logs: Command = command('logs', "Print a run's transcripts and command output", {
  more: "A step's log appears when the step ends.",
  examples: ['andon logs run-4f7c2e9a1b', 'andon logs run-4f7c2e9a1b --step verify'],
})
  .argument(...RUN_ARGUMENT)
  .option('--step <node>', 'only this step of the workflow, such as verify')
  .option(...JSON_OPTION)
  .action(async (name: string, options: JsonOption & { step?: string }) => {
    const { connection, run } = await findRun(name);
    // `prepare` takes in `prepare:checks`.
    const steps = run.steps.filter(({ node }) => [undefined, node, node.split(':')[0]].includes(options.step));
    if (options.step !== undefined && steps.length === 0) {
      const nodes = [...new Set(run.steps.map(({ node }) => node))].join(', ');
      throw new Refusal('bad_usage', `${run.id} has no step "${options.step}". Choose from ${nodes}.`);
    }

    if (options.json) {
      const entries = [];
      for (const { node, attempt, outcome, log } of steps) {
        entries.push({ node, attempt, outcome, log: log && (await text(connection.api.readOrNotice(log))) });
      }
      return printJson({ id: run.id, steps: entries });
    }
    for (const step of steps) await printLog(connection.api, step);
    if (!steps.some(({ log }) => log)) note('No step has left a log yet.');
  });
