import type { Api } from '@andon/client';
import { requireLinux } from '@andon/host/platform';
import type { RunView } from '@andon/protocol';
import { Argument, type Command, Option } from 'commander';
import { once } from 'node:events';
import { interruptSignal } from '../signals';
import { watch } from '../runs/follow';
import { colors, isTerminal, note, print, printJson } from '../terminal/output';
import { printPatch } from '../terminal/patch';
import { indented } from '../terminal/text';
import { counted } from '../terminal/units';
import { command, JSON_OPTION, type JsonOption } from './define';

const NAMES = ['csv', 'ui'] as const;
const WATCHABLE_TURN_MS = 450;
/** Long enough for the console's graph to be seen moving. */
const CONSOLE_TURN_MS = 700;

// Even a free model is booked at a millionth of a dollar a call, which would show as a charge.
const unpriced = (run: RunView): RunView => ({
  ...run,
  costUsd: 0,
  steps: run.steps.map((step) => ({ ...step, costUsd: 0 })),
});

/** Shows a run in the person's browser. A link works once, so the one that is printed is a second. */
async function openConsole(api: Api, runId: string): Promise<void> {
  const [opened, printed] = await Promise.all([api.signInLink(`/runs/${runId}`), api.signInLink(`/runs/${runId}`)]);
  note(`\nOpening the console. If no browser appears, open this link:\n  ${printed.url}\n`);
  const opener = process.env.BROWSER || (process.env.WSL_DISTRO_NAME ? 'wslview' : 'xdg-open');
  const { execa } = await import('execa');
  // The browser outlives the demo, and a machine without one still has the link.
  execa(opener, [opened.url], { detached: true, stdio: 'ignore', cleanup: false, reject: false }).unref();
}

export const demo: Command = command('demo', 'Watch an example ticket go through the line, for free', {
  more: 'The services, the sandbox and the tests are real. The model is scripted, so no credentials are used.',
  examples: ['andon demo', 'andon demo ui', 'andon demo --open'],
})
  .addArgument(
    new Argument('[example]', 'csv fails a test; ui fails a review in a real browser').choices(NAMES).default('csv'),
  )
  .addOption(new Option('--open', 'watch it in the web console, and keep that up until Ctrl-C').conflicts('json'))
  .option(...JSON_OPTION)
  .action(async (name: (typeof NAMES)[number], { json, open }: JsonOption & { open?: boolean }) => {
    requireLinux();
    await (await import('@andon/host/doctor')).requireMachine();
    const { EXAMPLES, finishDemo, provideBrowser, withDemoRun } = await import('@andon/demo');
    const example = EXAMPLES[name];
    const browser = example.needsBrowser ? await provideBrowser() : undefined;
    note("This demo is scripted and free: the model's replies are written in advance,");
    note('and no credentials are used. The services, the sandbox and the tests are real.');
    note(`\nThe ticket:\n${indented(example.ticket)}\n\nStarting the services in a temporary home.`);

    const signal = interruptSignal('The demo was stopped.');
    const turnDelayMs = open ? CONSOLE_TURN_MS : isTerminal(process.stderr) ? WATCHABLE_TURN_MS : 0;
    const { run, diff, pictures } = await withDemoRun(
      { example, turnDelayMs, browser, signal },
      async (api, started) => {
        if (open) await openConsole(api, started.id);
        const ended = await watch(started, (question) => {
          signal.throwIfAborted();
          return question(api).then(unpriced);
        });
        const result = await finishDemo(api, ended);
        if (open) note('\nThe run is ready. The console stays up until you press Ctrl-C.');
        if (open && !signal.aborted) await once(signal, 'abort');
        return { run: ended, ...result };
      },
    );

    if (json) return printJson({ ...run, scripted: true, diff, pictures });
    note('');
    await printPatch(diff);
    print(
      '',
      `The run is ${colors.green('ready')} after ${counted(run.attempts, 'attempt')}: ${example.retryCause}.`,
      ...(pictures ? [`Its screenshots and recordings are in ${pictures}`] : []),
      'It was scripted and cost nothing. The example has been removed.',
      `Next, in a repository of yours: ${colors.bold('andon run "what is wrong"')}`,
    );
  });
