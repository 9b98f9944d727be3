import type { Run, RunEvent, Step } from '@andon/run';
import { stepsEnded } from './metrics';
import { sink } from './spans';

const ENDINGS = /^run\.(readied|escalated|failed|cancelled|delivered)$/;

/** The engine's metrics and spans for events that it has committed. */
export function recordRun(run: Run, events: readonly RunEvent[]): void {
  const stepOf = (number: number): Step | undefined => run.steps.find(({ step }) => step === number);
  for (const event of events) {
    const isLost = event.type === 'step.released' && event.data.cause === 'lost';
    // A worker that was killed cannot count its own step.
    const lost = isLost && stepOf(event.data.step);
    if (lost) stepsEnded.inc({ service: lost.service, outcome: 'lost' });
    if (!sink) continue;

    const endMs = Date.parse(event.at);
    const span = { service: 'engine', runId: run.id, startMs: endMs, endMs } as const;
    if (event.type === 'run.requested') {
      // The root is sent at once and has no length: a run can outlive any process, and end more than once.
      const attributes = { 'andon.project': run.project ?? undefined, 'andon.workflow': run.workflow.name };
      sink.add({ ...span, name: 'run', root: true, attributes });
    } else if (event.type === 'step.started') {
      const step = stepOf(event.data.step);
      if (!step) continue;
      const attributes = { 'andon.step': step.step, 'andon.service': step.service };
      sink.add({ ...span, name: `wait for ${step.node}`, startMs: Date.parse(step.waitingSince), attributes });
    } else if (isLost) {
      sink.add({ ...span, name: 'lease lost', failed: true, attributes: { 'andon.step': event.data.step } });
    } else if (ENDINGS.test(event.type)) {
      const attributes = { 'andon.status': run.status, 'andon.reason': run.stop?.reason.code };
      const failed = event.type === 'run.failed';
      sink.add({ ...span, name: event.type, startMs: Date.parse(run.createdAt), failed, attributes });
    }
  }
}
