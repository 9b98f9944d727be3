import type { Command, Refusal } from './commands';
import type { DecisionBuilder } from './decision-builder';
import type { HiddenText } from './events';
import { preparationOf } from './evolve';
import { isLiftedBySettings, nextStepOf, resumptionOf } from './reason';
import { reviewsFrom } from './reviews';
import { enter } from './route';
import type { RunSettings } from './run-settings';
import { isVerification, lastWriter, roleOf, stepsSinceLastWrite, type Run, type Step } from './state';

const SENT_BACK: Step['outcome'][] = ['failed', 'needs_plan', 'needs_human'];

export const wrongState = (message: string): Refusal => ({ code: 'wrong_state', message });

/** All that decides whether a reviewer can use the product. */
const productOf = (settings: RunSettings): string =>
  JSON.stringify([preparationOf(settings), settings.project.ui, settings.driver, settings.review]);

/** A person's `answer` or `retry`. */
export function continueRun(
  decision: DecisionBuilder,
  command: Extract<Command, { type: 'answer' | 'retry' }>,
): Refusal | undefined {
  const { stop, status, id, settings } = decision.run;
  if (!stop) return wrongState(`The run is ${status}, and is not waiting for a person.`);
  const { code, subject } = stop.reason;
  const { requestKey } = command;
  // Changed commands justify a retry whatever the stop, as when a wrong one made the base look red to triage.
  const relevantOf = code === 'acceptance_unverified' ? productOf : preparationOf;
  const fixed = 'settings' in command && relevantOf(command.settings) !== relevantOf(settings);
  if (command.type !== resumptionOf(code) && !isLiftedBySettings(code) && !fixed) {
    return wrongState(`The run stopped with ${code}, which \`${command.type}\` does not fix. ${nextStepOf(code, id)}`);
  }
  if (command.type === 'retry') {
    decision.emit('run.amended', { settings: command.settings, target: command.target });
    recordExemptions(decision, settings);
    decision.emit('run.retried', { requestKey });
    return void enter(decision, staleVerification(decision.run, stop.resumeAt) ?? stop.resumeAt);
  }
  if (command.allow && !subject)
    return wrongState(`--allow serves only a verify_changed stop, and this one is ${code}.`);
  recordCleaning(decision, 'answer', command.removed);
  decision.emit('run.answered', { text: command.text, allowed: command.allow ? subject : undefined, requestKey });
  // Without consent or new settings, the change itself has to change, whichever step refused it.
  const ofChange = (subject ?? isLiftedBySettings(code)) && roleOf(decision.run, { node: stop.resumeAt }) !== 'SPEC';
  const writer = ofChange && !command.allow ? lastWriter(decision.run) : undefined;
  return void enter(decision, writer ?? stop.resumeAt);
}

export function recordCleaning(
  decision: DecisionBuilder,
  of: 'ticket' | 'answer',
  removed: HiddenText | undefined,
): void {
  if (removed && removed.comments + removed.characters > 0) decision.emit('text.cleaned', { ...removed, of });
}

export function recordExemptions(decision: DecisionBuilder, before?: RunSettings): void {
  const globs = decision.run.settings.allowProtected.filter((glob) => !before?.allowProtected.includes(glob));
  if (globs.length > 0) decision.emit('paths.exempted', { globs });
}

/** When a person changes the commands, a pass under the old ones no longer lets the commit go on. */
function staleVerification(run: Run, resumeAt: string): string | undefined {
  if (run.commands) return undefined;
  const steps = stepsSinceLastWrite(run);
  // Work that was sent back is not judged again, unless that very node has run since or is about to.
  const upcoming = [resumeAt, ...reviewsFrom(run, resumeAt).map(({ id }) => id)];
  const verdicts = steps.filter((step) => !step.escalation && !upcoming.includes(step.node));
  const lastOutcomes = [...new Map(verdicts.map((step) => [step.node, step.outcome])).values()];
  if (lastOutcomes.some((outcome) => SENT_BACK.includes(outcome))) return undefined;
  if (steps.some((step) => step.service === 'coder')) return undefined;
  return steps.find(isVerification)?.node;
}
