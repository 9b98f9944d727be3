import { EXIT, Refusal } from '@andon/home';
import { requireLinux } from '@andon/host/platform';
import { projectFileOf, withIntake } from '@andon/host/repository';
import type { RunView } from '@andon/protocol';
import { Argument, type Command, Option } from 'commander';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { EXAMPLES } from '../demo/examples';
import type { Stage } from '../demo/stage';
import { watch } from '../runs/follow';
import { untilSignalled } from '../shutdown';
import { colors, isTerminal, note, print, printJson } from '../terminal/output';
import { printPatch } from '../terminal/patch';
import { indented } from '../terminal/text';
import { counted } from '../terminal/units';
import { command, JSON_OPTION, type JsonOption } from './define';

const WATCHABLE_TURN_MS = 450;
/** Long enough for the console's graph to be seen moving. */
const CONSOLE_TURN_MS = 700;

// Even a free model is booked at a millionth of a dollar a call, which would show as a charge.
const unpriced = (run: RunView): RunView => ({
  ...run,
  costUsd: 0,
  steps: run.steps.map((step) => ({ ...step, costUsd: 0 })),
});

async function play(
  { api, repository, cacheDir }: Stage,
  { ticket, open, signal }: { ticket: string; open?: boolean; signal: AbortSignal },
): Promise<{ run: RunView; diff: string; pictures?: string }> {
  signal.throwIfAborted();
  const started = await withIntake(async ({ openRepository }) => {
    const opened = await openRepository({ location: repository, cacheDir });
    return api.start({
      ticket,
      source: await opened.store([], api),
      projectFile: await projectFileOf(opened),
    });
  });
  if (open) await (await import('../demo/open-console')).openConsole(api, started.id);
  const run = await watch(started, (question) => {
    signal.throwIfAborted();
    return question(api).then(unpriced);
  });
  if (run.status !== 'ready' || !run.change) {
    const { nextStepOf, reasonSchema } = await import('@andon/run');
    // The demo's home is about to go, so the reason's next step would not work.
    const { code, message = `It is ${run.status}.` } = run.reason ?? {};
    const known = reasonSchema.shape.code.safeParse(code).data;
    const cause = known ? message.replace(nextStepOf(known, run.id), '').trim() : message;
    throw new Refusal(
      'demo_failed',
      `The demo's run stopped. ${cause}\n\`andon doctor\` checks this machine.`,
      EXIT.failed,
    );
  }
  const diff = await text(api.read(run.change.diff));
  const pictures = await (await import('../demo/save-pictures')).savePictures(api, run);
  if (open) {
    note('\nThe run is ready. The console stays up until you press Ctrl-C.');
    if (!signal.aborted) await once(signal, 'abort');
  }
  return { run, diff, pictures };
}

export const demo: Command = command('demo', 'Watch an example ticket go through the line, for free', {
  more: 'The services, the sandbox and the tests are real. The model is scripted, so no credentials are used.',
  examples: ['andon demo', 'andon demo ui', 'andon demo --open'],
})
  .addArgument(
    new Argument('[example]', 'csv fails a test; ui fails a review in a real browser')
      .choices(Object.keys(EXAMPLES))
      .default('csv'),
  )
  .addOption(new Option('--open', 'watch it in the web console, and keep that up until Ctrl-C').conflicts('json'))
  .option(...JSON_OPTION)
  .action(async (name: keyof typeof EXAMPLES, { json, open }: JsonOption & { open?: boolean }) => {
    const example = EXAMPLES[name];
    requireLinux();
    const { requireMachine } = await import('@andon/host/doctor');
    await requireMachine();
    const browser = example.needsBrowser ? await (await import('../demo/provide-browser')).provideBrowser() : undefined;
    note("This demo is scripted and free: the model's replies are written in advance,");
    note('and no credentials are used. The services, the sandbox and the tests are real.');
    note(`\nThe ticket:\n${indented(example.ticket)}\n\nStarting the services in a temporary home.`);

    const stop = new AbortController();
    void untilSignalled().then(() => stop.abort(new Refusal('interrupted', 'The demo was stopped.', EXIT.interrupted)));
    const { onStage } = await import('../demo/stage');
    const turnDelayMs = open ? CONSOLE_TURN_MS : isTerminal(process.stderr) ? WATCHABLE_TURN_MS : 0;
    const { run, diff, pictures } = await onStage({ example, turnDelayMs, browser }, (stage) =>
      play(stage, { ticket: example.ticket, open, signal: stop.signal }),
    ).catch((error: unknown) => {
      throw stop.signal.aborted ? stop.signal.reason : error;
    });

    if (json) return printJson({ ...run, scripted: true, diff, pictures });
    note('');
    await printPatch(diff);
    print(
      '',
      `The run is ${colors.green('ready')} after ${counted(run.attempts, 'attempt')}: ${example.setback}.`,
      ...(pictures ? [`Its screenshots and recordings are in ${pictures}`] : []),
      'It was scripted and cost nothing. The example has been removed.',
      `Next, in a repository of yours: ${colors.bold('andon run "what is wrong"')}`,
    );
  });
