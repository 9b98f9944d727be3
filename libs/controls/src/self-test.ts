import { type Home, messageOf } from '@andon/home';
import { requireMachine } from '@andon/host/doctor';
import { readConfig, valid } from '@andon/host/settings';
import { loadLibrary } from '@andon/library';
import { type Script, startScriptedModel } from '@andon/scripted-model';
import { withTemporaryStack } from '@andon/temporary-stack';
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { Breach } from './assertions';
import { type Control, PLANTED_VARIABLE, plantedText, Runner } from './runner';

const RUNS_AT_ONCE = 4;

export interface Verdict extends Omit<Control, 'prove'> {
  held: boolean;
  /** `untried` means that the attempt was never made, which shows nothing about the control. */
  result: 'held' | 'breached' | 'untried';
  evidence: string;
}

interface SelfTest {
  controls: readonly Control[];
  home: Home;
  signal: AbortSignal;
  onVerdict: (verdict: Verdict) => void;
}

function verdictOf({ id, attempt, guards }: Control, result: Verdict['result'], evidence: string): Verdict {
  return { id, held: result === 'held', result, attempt, evidence, guards };
}

/** Tries the controls on a stack of its own, which takes the library and the sandbox and browser settings from `home`. */
export async function selfTest({ controls, home, signal, onVerdict }: SelfTest): Promise<Verdict[]> {
  const config = await readConfig(home);
  valid(await loadLibrary(home));
  const library = join(home.root, 'library');
  const credential = plantedText();
  const verdicts = new Map<Control, Verdict>();

  async function judge(control: Control, runner: Runner): Promise<void> {
    if (signal.aborted) return;
    const verdict = await control.prove(runner).then(
      (evidence) => verdictOf(control, 'held', evidence),
      (error: unknown) => verdictOf(control, error instanceof Breach ? 'breached' : 'untried', messageOf(error)),
    );
    if (signal.aborted) return;
    verdicts.set(control, verdict);
    onVerdict(verdict);
  }

  const scripts = new Map<string, Script>();
  const model = await startScriptedModel(scripts);
  const options = { name: 'controls', modelUrl: model.url, config: {}, env: { [PLANTED_VARIABLE]: credential } };
  let startFailure = '';
  try {
    await requireMachine();
    await withTemporaryStack(options, (stack) => {
      if (existsSync(library)) symlinkSync(library, join(stack.home.root, 'library'));
      const runner = new Runner(stack, credential, { model, scripts, config, signal });
      const limit = pLimit(RUNS_AT_ONCE);
      return Promise.all(controls.map((control) => limit(judge, control, runner)));
    });
  } catch (error) {
    if (verdicts.size > 0) throw error;
    startFailure = messageOf(error);
  } finally {
    await model.close();
  }
  signal.throwIfAborted();
  return controls.map((control) => verdicts.get(control) ?? verdictOf(control, 'untried', startFailure));
}
