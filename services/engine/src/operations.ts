import {
  ENGINE_TIMEOUT_MS,
  type ClaimReply,
  type RecordMessage,
  type ReservationMessage,
  type ReservationReply,
} from '@andon/protocol';
import {
  decide,
  isActive,
  isCausedBySender,
  leasedSteps,
  stepHolding,
  type Command,
  type Refusal,
  type Run,
  type RunEvent,
  type SpendReports,
  type StepService,
} from '@andon/run';
import type { Folded } from '@andon/store';
import type { Batch } from './batch';

export const ENGINE = 'engine';

/** A claim looks at this many shares, in case the first must wait for the day's budget and another need not. */
const MAX_CANDIDATES = 8;
const STALE: Refusal = { code: 'stale', message: 'No such step is waiting or running.' };
const LATER: Refusal = { code: 'later', message: 'The claim waited too long.' };
const TOO_LARGE =
  "The run's record has outgrown one message on the bus. Raise max_payload on the NATS server, then start a new run.";

/** Something to decide within a batch. It may be carried out several times, and only the committed one counts. */
export interface Operation<Reply> {
  /** The stream that it needs, which the active set may lack. */
  stream?: string;
  apply(batch: Batch): Reply;
}

/** An operation, and whoever waits for it. */
export interface Pending {
  operation: Operation<unknown>;
  resolve(reply: unknown): void;
  reject(error: unknown): void;
}

export type Execution = { run: Run } | { refusal: Refusal };

function execute(batch: Batch, runId: string, from: Folded | undefined, actor: string, command: Command): Execution {
  if (batch.rejection) throw batch.rejection;
  const decision = decide(from?.run, command, batch.nowMs);
  if ('refusal' in decision) return decision;
  if (decision.events.length === 0) return { run: from?.run as Run };
  const events = decision.events.map((event) => ({ ...event, actor: isCausedBySender(event) ? actor : ENGINE }));
  return { run: batch.append(runId, from, events) };
}

/** Ends a run as `failed`. Each step in flight is charged like one that was lost. */
function fail(batch: Batch, from: Folded, message: string, lastReports: SpendReports = {}): Execution {
  const { run } = from;
  const released = leasedSteps(run).flatMap(({ lease: { token } }) => {
    const lost = decide(run, { type: 'lose', token, lastReport: lastReports[token] }, batch.nowMs);
    // What would follow from the loss is left out.
    return 'events' in lost ? lost.events.slice(0, 1) : [];
  });
  const failed: RunEvent = { type: 'run.failed', at: new Date(batch.nowMs).toISOString(), data: { message } };
  const events = [...released, failed].map((event) => ({ ...event, actor: ENGINE }));
  return { run: batch.append(run.id, from, events) };
}

/** A worker or a deadline would only come again with the same command, so a fault in deciding it ends the run. */
function executeOrFail(batch: Batch, runId: string, actor: string, command: Command): Execution {
  const from = batch.find(runId);
  try {
    return execute(batch, runId, from, actor, command);
  } catch (error) {
    if (!from || !isActive(from.run)) throw error;
    const message = `The engine could not record "${command.type}": ${String(error).slice(0, 300)}`;
    return fail(batch, from, message, batch.rejection ? {} : reportsIn(command));
  }
}

function reportsIn(command: Command): SpendReports {
  if (command.type === 'lose') return { [command.token]: command.lastReport };
  if (command.type !== 'end') return {};
  const { usage } = command.ending.kind === 'finished' ? command.ending.result : command.ending.trace;
  return { [command.token]: usage && { usage, largestCallMicroUsd: 0 } };
}

/** From a person or a forge. A fault goes back to the sender, and leaves the run as it was. */
export const userCommand = (runId: string, actor: string, command: Command): Operation<Execution> => ({
  stream: runId,
  apply: (batch) => execute(batch, runId, batch.find(runId), actor, command),
});

/** From a worker or a deadline. */
export const systemCommand = (runId: string, actor: string, command: Command): Operation<Execution> => ({
  stream: runId,
  apply: (batch) => executeOrFail(batch, runId, actor, command),
});

/** Gives the worker whichever step of its service is due. The answer holds the run, and `maxBytes` is the bus's limit. */
export const claim = (
  service: StepService,
  worker: string,
  askedAtMs: number,
  maxBytes = Infinity,
): Operation<ClaimReply> => ({
  apply(batch): ClaimReply {
    // The worker no longer listens for the answer.
    if (batch.nowMs - askedAtMs > ENGINE_TIMEOUT_MS) return { refusal: LATER };
    let refusal = STALE;
    for (const waiting of batch.activeRuns.due(service).slice(0, MAX_CANDIDATES)) {
      const { run } = waiting;
      const { step, startedAt } = waiting.step;
      // No worker can hear of such a lease, so the step has come back, and would do so without end.
      if (startedAt && Buffer.byteLength(JSON.stringify(run)) > maxBytes) {
        fail(batch, batch.find(run.id) as Folded, TOO_LARGE);
        return { refusal: STALE };
      }
      const command: Command = {
        type: 'claim',
        step,
        service,
        worker,
        ...batch.activeRuns.limitsFor(waiting, batch.nowMs),
      };
      const execution = executeOrFail(batch, run.id, `service:${service}`, command);
      // A claim can also pause or stop the run.
      if ('run' in execution) return execution.run.token > run.token ? execution : { refusal: STALE };
      ({ refusal } = execution);
    }
    return { refusal };
  },
});

/** Answers with the lease as it then stands, so a worker that missed an answer can ask again. */
export const reserve = (
  service: StepService,
  { runId, token, request }: ReservationMessage,
): Operation<ReservationReply> => ({
  apply(batch): ReservationReply {
    const from = batch.activeRuns.get(runId);
    const asking = from && stepHolding(from.run, token);
    if (!asking) return { refusal: STALE };
    const others = batch.activeRuns.dayWithout(asking.lease, batch.nowMs);
    const execution = executeOrFail(batch, runId, ENGINE, { type: 'reserve', token, service, request, others });
    const lease = 'run' in execution ? stepHolding(execution.run, token)?.lease : undefined;
    return lease ? { lease } : { refusal: STALE };
  },
});

/** Fails the run whose worker sent a result that cannot be read, if that worker still holds the step. */
export const unreadableResult = (
  { runId, token }: { runId: string; token: number },
  service: StepService,
  lastReports?: SpendReports,
): Operation<Execution> => ({
  stream: runId,
  apply(batch): Execution {
    const from = batch.find(runId);
    if (!from || stepHolding(from.run, token)?.service !== service) return { refusal: STALE };
    return fail(batch, from, `The ${service} service sent a result that cannot be read.`, lastReports);
  },
});

export const record = (message: RecordMessage): Operation<void> => ({
  stream: message.stream,
  apply: (batch) => batch.record(message),
});

/** Gives the items whose run the engine knows to be active, and can fold. */
export const onlyActive = <Item extends { id: string }>(items: readonly Item[]): Operation<Item[]> => ({
  apply: (batch) => items.filter(({ id }) => batch.activeRuns.get(id)),
});
