import type { Run, RunEvent } from '@andon/run';
import { stepsEnded } from './metrics';
import { sink } from './spans';

const ENDINGS = /^run\.(readied|escalated|failed|cancelled|delivered)$/;

/** The engine's metrics and spans for events that it has committed. */
export function recordRun(run: Run, events: readonly RunEvent[]): void {
  for (const event of events) {
    // A worker that was killed cannot count its own step.
    if (event.type !== 'step.released' || event.data.cause !== 'lost') continue;
    const step = run.steps.find(({ step }) => step === event.data.step);
    if (step) stepsEnded.inc({ service: step.service, outcome: 'lost' });
  }
  traceRun(run, events);
}

/** The root is sent at once and has no length: a run can outlive any process, and come to rest more than once. */
function traceRun(run: Run, events: readonly RunEvent[]): void {
  if (!sink) return;
  for (const event of events) {
    const endMs = Date.parse(event.at);
    const span = { service: 'engine', runId: run.id, startMs: endMs, endMs } as const;
    if (event.type === 'run.requested') {
      const attributes = { 'andon.project': run.project ?? undefined, 'andon.workflow': run.workflow.name };
      sink.add({ ...span, name: 'run', root: true, attributes });
    } else if (event.type === 'step.started') {
      const step = run.steps.find(({ step }) => step === event.data.step);
      if (!step) continue;
      const attributes = { 'andon.step': step.step, 'andon.service': step.service };
      sink.add({ ...span, name: `wait for ${step.node}`, startMs: Date.parse(step.waitingSince), attributes });
    } else if (event.type === 'step.released' && event.data.cause === 'lost') {
      sink.add({ ...span, name: 'lease lost', failed: true, attributes: { 'andon.step': event.data.step } });
    } else if (ENDINGS.test(event.type)) {
      const attributes = { 'andon.status': run.status, 'andon.reason': run.stop?.reason.code };
      const failed = event.type === 'run.failed';
      sink.add({ ...span, name: event.type, startMs: Date.parse(run.createdAt), failed, attributes });
    }
  }
}
