// What the simulation and the chaos test both ask of a log. These read raw events, and use nothing of the engine.
import type { RunSettings } from '@andon/run';
import type { RawEvent } from '../../libs/run/test/oracle';

/** What happened twice in one run's events. */
export function repeatsOf(events: RawEvent[]): string[] {
  const finished = new Set<unknown>();
  const repeats = [];
  const held = new Set<unknown>();
  for (const { type, data } of events) {
    if (type === 'step.started' && held.has(data.step)) repeats.push(`step ${data.step} had two leases at once`);
    if (/^step\.(started|finished)$/.test(type) && finished.has(data.step))
      repeats.push(`step ${data.step} ran again after it had finished`);
    if (type === 'step.finished') finished.add(data.step);
    if (type === 'step.started') held.add(data.step);
    if (/^step\.(finished|released)$/.test(type)) held.delete(data.step);
  }
  const deliveries = events.filter(({ type }) => type === 'run.readied').length;
  return deliveries > 1 ? [...repeats, `it was delivered ${deliveries} times`] : repeats;
}

/** Money promised beyond a run's or the day's budget, and steps that started during a provider's pause, in a whole log with one executor. */
export function brokenBudgets(log: RawEvent[]): { broken: string[]; spend: Record<string, number> } {
  const limits = new Map<unknown, RunSettings['limits']>();
  const [allowances, spent] = [new Map<string, number>(), new Map<unknown, number>()];
  const pauses = new Map<unknown, string>();
  const spend: Record<string, number> = {};
  const broken = [];
  for (const { type, data, at, runId } of log) {
    const [day, step] = [at.slice(0, 10), `${runId} ${data.step}`];
    if (data.settings) limits.set(runId, data.settings.limits);
    if (data.usage?.costMicroUsd) spend[day] = (spend[day] ?? 0) + data.usage.costMicroUsd;
    spent.set(runId, (spent.get(runId) ?? 0) + (data.usage?.costMicroUsd ?? 0));
    if (type === 'step.finished' || type === 'step.released') allowances.delete(step);
    if (type === 'run.paused' && data.byProvider) pauses.set(runId, String(data.until));
    // A run has one pause, so a longer one replaces the provider's.
    else if (/^run\.(paused|resumed|escalated|failed|cancelled)$/.test(type)) pauses.delete(runId);
    if (data.allowanceMicroUsd === undefined) continue;
    const isMore = data.allowanceMicroUsd > (allowances.get(step) ?? 0);
    allowances.set(step, data.allowanceMicroUsd);
    const limit = limits.get(runId);
    if (!isMore || !limit) continue;

    const own = [...allowances].filter(([key]) => key.startsWith(`${runId} `));
    if (own.reduce((sum, [, allowance]) => sum + allowance, Number(spent.get(runId))) > limit.runCostUsd * 1e6)
      broken.push(`${runId} was promised more than the run's budget`);
    const promised = [...allowances.values()].reduce((sum, allowance) => sum + allowance, spend[day] ?? 0);
    if (promised > limit.dayCostUsd * 1e6) broken.push(`${runId} was promised more than the day's budget`);
    if (type === 'step.started' && [...pauses.values()].some((until) => until > at))
      broken.push(`${runId} started a step during a pause`);
  }
  return { broken, spend };
}
