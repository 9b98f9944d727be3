import { log } from '@andon/bus';
import { stepEndingSchema, type Reason, type StepEnding, type StepTrace } from '@andon/run';
import { SandboxUnavailableError } from '@andon/sandbox';
import type { Secrets } from '@andon/secrets';
import { PurgedArtifactError, type Texts } from '@andon/store';
import { recordStep, traceIdsOf } from '@andon/telemetry';
import { SetupFailedError } from '@andon/workspace';
import { z } from 'zod';
import { causeOf, describeCommands } from './command-output';
import { DiskSpaceFreed } from './full-disk';
import type { Job, Outcome, StepHandler } from './job';

const endingSchema = z.compile(stepEndingSchema);

/** Runs the handler and turns whatever happens into something that the engine can record. */
export async function performStep(job: Job, handler: StepHandler, texts: Texts, secrets: Secrets): Promise<StepEnding> {
  const { run, step } = job;
  const startMs = Date.now();
  const ending = await perform(job, handler, texts, secrets);
  const { outcome } = recordStep(run, step, ending, startMs);
  if (log.isLevelEnabled('info')) {
    const facts = { service: step.service, runId: run.id, step: step.step, token: run.token, node: step.node, outcome };
    log.info({ ...facts, durationMs: Date.now() - startMs, traceId: traceIdsOf(run.id).traceId }, 'A step ended');
  }
  return ending;
}

/** A result that the bus cannot carry would be offered in vain, so the run goes to a person in its place. */
export function limitSize(ending: StepEnding, mostBytes: number): StepEnding {
  const bytes = Buffer.byteLength(JSON.stringify(ending));
  if (bytes <= mostBytes) return ending;
  const { usage, model, turns, log } = ending.kind === 'finished' ? ending.result : ending.trace;
  const message = `The step's result has ${bytes} bytes, and the bus carries ${mostBytes}. Raise max_payload on the NATS server, or ask for a smaller change.`;
  const reason = { code: 'environment_fault', message } as const;
  return { kind: 'finished', guards: [], result: { usage, model, turns, log, outcome: 'stopped', reason } };
}

async function perform(job: Job, handler: StepHandler, texts: Texts, secrets: Secrets): Promise<StepEnding> {
  try {
    const outcome = await handler.perform(job).catch((error: unknown) => projectFault(error, job, texts));
    // An aborted command fails, which says nothing about the commit.
    job.signal.throwIfAborted();
    if (outcome.outcome === 'limited') return { ...outcome, kind: 'released', cause: 'limited', trace: job.trace };
    // Messages name paths and commands, which are other people's text, and events can never be cleared.
    const ending = JSON.stringify({ kind: 'finished', result: { ...job.trace, ...outcome }, guards: job.guards });
    return endingSchema.parse(JSON.parse(secrets.clearKnown(ending)));
  } catch (error) {
    if (job.signal.aborted || error instanceof DiskSpaceFreed)
      return { kind: 'released', cause: 'interrupted', trace: traceOf(job) };
    log.error(
      { runId: job.run.id, node: job.step.node },
      secrets.clearKnown(error instanceof Error ? String(error.stack) : String(error)),
    );
    const detail = await texts.putReport({ summary: String(error) }).catch(() => undefined);
    return { kind: 'released', cause: 'crashed', trace: traceOf(job), detail };
  }
}

/** An executor that threw has not given its total, so its last report and any call in flight stand in for it. */
function traceOf({ trace, progress: { spend } }: Job): StepTrace {
  if (!spend || (spend.largestCallMicroUsd === 0 && trace.usage === spend.usage)) return trace;
  const costMicroUsd = spend.usage.costMicroUsd + spend.largestCallMicroUsd;
  return { ...trace, usage: { ...spend.usage, costMicroUsd, estimated: true } };
}

async function projectFault(error: unknown, job: Job, texts: Texts): Promise<Outcome> {
  let reason: Reason;
  const purged = [error, (error as Error | undefined)?.cause].find((each) => each instanceof PurgedArtifactError);
  if (purged) {
    const message = `${purged.message} This step needs it, so cancel the run and start another.`;
    reason = { code: 'environment_fault', message };
  } else if (error instanceof SandboxUnavailableError) {
    reason = { code: 'sandbox_unavailable', message: error.message };
  } else if (error instanceof SetupFailedError) {
    const { commands } = error.result;
    job.trace.log = await texts.put(describeCommands(commands));
    const detail = await texts.putReport({ summary: causeOf(commands, job.run.id) });
    reason = { code: 'setup_failed', message: error.message, detail };
  } else {
    throw error;
  }
  return { outcome: 'stopped', reason };
}
