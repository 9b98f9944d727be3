import { type Home, messageOf } from '@andon/home';
import { requireMachine } from '@andon/host/doctor';
import { readConfig, valid } from '@andon/host/settings';
import { loadLibrary } from '@andon/library';
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { onStage } from '../stage/stage';
import { Breach, type Control, type Verdict, verdictOf } from './control';
import { PLANTED_VARIABLE, plantedText, Rig } from './rig';
import { startSwitchboard } from './switchboard';

const RUNS_AT_ONCE = 4;

export interface SelfTest {
  controls: readonly Control[];
  home: Home;
  signal: AbortSignal;
  onVerdict: (verdict: Verdict) => void;
}

function judge(control: Control, rig: Rig): Promise<Verdict> {
  return control.prove(rig).then(
    (evidence) => verdictOf(control, 'held', evidence),
    (error: unknown) => verdictOf(control, error instanceof Breach ? 'breached' : 'untried', messageOf(error)),
  );
}

/** Tries the controls on a stack of its own, which takes the library and the sandbox and browser settings from `home`. */
export async function selfTest({ controls, home, signal, onVerdict }: SelfTest): Promise<Verdict[]> {
  const { sandbox, browser } = await readConfig(home);
  valid(await loadLibrary(home));
  const library = join(home.root, 'library');
  const credential = plantedText();
  const verdicts = new Map<Control, Verdict>();
  const waiting = [...controls];

  async function work(rig: Rig): Promise<void> {
    for (let control = waiting.shift(); control; control = waiting.shift()) {
      const verdict = await judge(control, rig);
      if (signal.aborted) return;
      verdicts.set(control, verdict);
      onVerdict(verdict);
    }
  }

  const switchboard = await startSwitchboard();
  const staging = { name: 'controls', modelUrl: switchboard.url, config: {}, env: { [PLANTED_VARIABLE]: credential } };
  let obstacle = '';
  try {
    await requireMachine();
    await onStage(staging, (stage) => {
      if (existsSync(library)) symlinkSync(library, join(stage.home.root, 'library'));
      const rig = new Rig({ stage, switchboard, sandbox, browser, credential, signal });
      return Promise.all(Array.from({ length: RUNS_AT_ONCE }, () => work(rig)));
    });
  } catch (error) {
    if (verdicts.size > 0) throw error;
    obstacle = messageOf(error);
  } finally {
    switchboard.close();
  }
  signal.throwIfAborted();
  return controls.map((control) => verdicts.get(control) ?? verdictOf(control, 'untried', obstacle));
}
