import { STEP_SERVICES } from '../../fleet/sample-run';

export type Mark = [runId: string, step: number, atMs: number];

const marks: Mark[] = [];
process.on('message', () => process.send?.({ marks: marks.splice(0) }));
for (const end of ['disconnect', 'SIGTERM']) process.on(end, () => process.exit());

/** The whole of a no-op step, on either side. All processes of a machine share this clock. */
export function mark(runId: string, step: number): void {
  marks.push([runId, step, Number(process.hrtime.bigint() / 1000n) / 1000]);
  if (step === STEP_SERVICES.length) process.send?.({ lastStepOf: runId });
}
