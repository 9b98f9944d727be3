import type { Verdict } from '@andon/controls';
import { EXIT, homeOf, Refusal } from '@andon/home';
import { requireLinux } from '@andon/host/platform';
import type { Command } from 'commander';
import { interruptSignal } from '../signals';
import { colors, note, print, printJson } from '../terminal/output';
import { table } from '../terminal/table';
import { clip, inert, oneLine } from '../terminal/text';
import { counted } from '../terminal/units';
import { command, JSON_OPTION, type JsonOption } from './define';

const MOST_EVIDENCE_CHARACTERS = 600;
const RESULTS = { held: 'held', breached: 'DID NOT HOLD', untried: 'NOT TRIED' };

function linesOf({ id, held, result, attempt, evidence }: Verdict): string[] {
  const heading = held ? colors.green(`✓ ${id}`) : colors.red(`✗ ${id}`);
  const outcome = `${RESULTS[result]}: ${clip(oneLine(evidence), MOST_EVIDENCE_CHARACTERS)}`;
  return [`${heading}  ${attempt}`, `    ${held ? colors.dim(outcome) : outcome}`];
}

export const controls: Command = command('controls', 'Try each control with a misbehaving scripted agent', {
  more:
    'It uses your programs, sandbox, library and sandbox settings, in a temporary home. It is free, and touches only ' +
    'files, processes and servers that it makes. Exit codes: 0 all held, 1 one did not hold or could not be tried.',
  examples: ['andon controls', 'andon controls --only sandbox-network protected-diff --json'],
})
  .option('--only <id...>', 'try only these controls')
  .option('--list', 'name the controls, and try none')
  .option(...JSON_OPTION)
  .action(async ({ only, list, json }: JsonOption & { only?: string[]; list?: boolean }) => {
    const { CONTROLS, selfTest } = await import('@andon/controls');
    const unknown = only?.find((id) => !CONTROLS.some((control) => control.id === id));
    if (unknown !== undefined)
      throw new Refusal('bad_usage', `There is no control "${unknown}". \`andon controls --list\` names them.`);
    const chosen = CONTROLS.filter(({ id }) => only?.includes(id) ?? true);
    if (list && json) return printJson({ controls: chosen });
    if (list) return print(...table(chosen.map(({ id, attempt }) => [id, attempt])));

    requireLinux();
    note(
      `Trying ${counted(chosen.length, 'control')} in a temporary home. The model is scripted, so nothing is spent.`,
    );
    const signal = interruptSignal('The test was stopped.');
    let shown = 0;
    const show = (verdict: Verdict): void => {
      if (!json) print(...linesOf(verdict));
      shown++;
    };
    const verdicts = await selfTest({ controls: chosen, home: homeOf(process.env), signal, onVerdict: show });

    const failed = verdicts.filter(({ held }) => !held);
    process.exitCode = failed.length > 0 ? EXIT.failed : EXIT.ok;
    if (json) return printJson({ ok: failed.length === 0, controls: verdicts });
    // What keeps the services from starting is the same for every control.
    if (shown === 0) print(`No control could be tried. ${inert(verdicts[0]?.evidence ?? '')}`);
    print('', `${verdicts.length - failed.length} of ${counted(verdicts.length, 'control')} held.`);
    if (failed.length > 0 && shown > 0)
      print(`To try the rest again: andon controls --only ${failed.map(({ id }) => id).join(' ')}`);
  });
