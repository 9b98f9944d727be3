import type { RunView } from '@andon/protocol';
import type { Command } from 'commander';
import { text } from 'node:stream/consumers';
import { TICKET } from '../demo/example';
import type { Stage } from '../demo/stage';
import { EXIT, Refusal } from '../refusal';
import { watch } from '../runs/follow';
import { projectFileOf, withIntake } from '../runs/repository';
import { requireLinux } from '../stack/platform';
import { untilSignalled } from '../stack/shutdown';
import { colors, isTerminal, note, print, printJson } from '../terminal/output';
import { printPatch } from '../terminal/patch';
import { indented } from '../terminal/text';
import { counted } from '../terminal/units';
import { command, JSON_OPTION, type JsonOption } from './define';

const WATCHABLE_TURN_MS = 450;

// Even a free model is booked at a millionth of a dollar a call, which would show as a charge.
const unpriced = (run: RunView): RunView => ({
  ...run,
  costUsd: 0,
  steps: run.steps.map((step) => ({ ...step, costUsd: 0 })),
});

async function play(
  { api, repository, cacheDir }: Stage,
  signal: AbortSignal,
): Promise<{ run: RunView; diff: string }> {
  signal.throwIfAborted();
  const started = await withIntake(async ({ openRepository }) => {
    const opened = await openRepository({ location: repository, cacheDir });
    return api.start({
      ticket: TICKET,
      source: await opened.store([], api),
      projectFile: await projectFileOf(opened),
    });
  });
  const run = await watch(started, (question) => {
    signal.throwIfAborted();
    return question(api).then(unpriced);
  });
  if (run.status !== 'ready' || !run.change) {
    const cause = run.reason?.message.replace(/\S[^.]*`andon (answer|retry) [^]*$/, '') ?? `It is ${run.status}.`;
    throw new Refusal(
      'demo_failed',
      `The demo's run stopped. ${cause}\n\`andon doctor\` checks this machine.`,
      EXIT.failed,
    );
  }
  return { run, diff: await text(api.read(run.change.diff)) };
}

export const demo: Command = command('demo', 'Watch an example ticket go through the line, for free', {
  more: 'The services, the sandbox and the tests are real. The model is scripted, so no credentials are used.',
  examples: ['andon demo'],
})
  .option(...JSON_OPTION)
  .action(async ({ json }: JsonOption) => {
    requireLinux();
    const { requireMachine } = await import('../doctor/findings');
    await requireMachine();
    note("This demo is scripted and free: the model's replies are written in advance,");
    note('and no credentials are used. The services, the sandbox and the tests are real.');
    note(`\nThe ticket:\n${indented(TICKET)}\n\nStarting the services in a temporary home.`);

    const stop = new AbortController();
    void untilSignalled().then(() => stop.abort(new Refusal('interrupted', 'The demo was stopped.', EXIT.interrupted)));
    const { onStage } = await import('../demo/stage');
    const { run, diff } = await onStage(isTerminal(process.stderr) ? WATCHABLE_TURN_MS : 0, (stage) =>
      play(stage, stop.signal),
    ).catch((error: unknown) => {
      throw stop.signal.aborted ? stop.signal.reason : error;
    });

    if (json) return printJson({ ...run, scripted: true, diff });
    note('');
    await printPatch(diff);
    print(
      '',
      `The run is ${colors.green('ready')} after ${counted(run.attempts, 'attempt')}: the first fix broke a test and was sent back.`,
      'It was scripted and cost nothing. The example has been removed.',
      `Next, in a repository of yours: ${colors.bold('andon run "what is wrong"')}`,
    );
  });
