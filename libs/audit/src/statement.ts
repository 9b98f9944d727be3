import type { EventView } from '@andon/protocol';
import {
  checkSchema,
  commitSchema,
  hashSchema,
  hunkSchema,
  isVerification,
  roleOf,
  stepsSinceLastWrite,
  testSummarySchema,
} from '@andon/run';
import type { Run } from '@andon/run';
import { z } from 'zod';
import { nameOf } from './checkpoint';
import { unseal, type PayloadKind, type Opened } from './envelope';
import { hashOf } from './event-hash';
import type { PublicKey } from './keys';
import { Rejection } from './rejection';
import { replay } from './replay';

const STATEMENT_TYPE = 'https://in-toto.io/Statement/v1';
const PREDICATE_TYPE = 'urn:andon:ready-commit:v1';

const predicateSchema = z.object({
  run: z.string(),
  project: z.string().nullable(),
  requestedBy: z.string(),
  ticket: z.object({ ref: z.string().nullable(), sha256: hashSchema }),
  /** The run began with someone's patch, or with an earlier run's commit. */
  startedFromChange: z.boolean(),
  evaluation: z.boolean(),
  baseCommit: commitSchema,
  commit: commitSchema,
  workflow: z.object({ name: z.string(), sha256: hashSchema }),
  executor: z.string(),
  models: z.array(z.object({ node: z.string(), model: z.string() })),
  checks: z.array(checkSchema),
  /** Absent where no check reports its tests, so that only exit codes are attested. */
  tests: testSummarySchema.optional(),
  untested: z.array(hunkSchema).optional(),
  untried: z.array(hunkSchema).optional(),
  verdicts: z.array(
    z.object({ node: z.string(), role: z.string(), outcome: z.string(), report: hashSchema.nullable() }),
  ),
  /** Protected paths that the run was allowed to change. */
  allowProtected: z.array(z.string()),
  /** The run's `run.readied`, whose hash stands for all of the run before it. */
  event: z.object({ seq: z.int(), at: z.string(), hash: hashSchema }),
});

const statementSchema = z.object({
  _type: z.literal(STATEMENT_TYPE),
  subject: z.tuple([z.object({ name: z.string(), digest: z.object({ gitCommit: commitSchema }) })]),
  predicateType: z.literal(PREDICATE_TYPE),
  predicate: predicateSchema,
});
export type Statement = z.infer<typeof statementSchema>;

export const STATEMENT: PayloadKind<Statement> = {
  payloadType: 'application/vnd.in-toto+json',
  schema: statementSchema,
};

/** From a run's events up to a `run.readied`. It takes nothing on trust but the last event's hash. */
export function statementOf(events: readonly EventView[]): Opened<Statement> {
  const [request, readied] = [events[0], events.at(-1)];
  if (!request || readied?.type !== 'run.readied') return { problem: 'The run has no ready commit.' };
  const broken = events.find(
    (event, index) => hashOf(event) !== event.hash || event.previousHash !== (events[index - 1]?.hash ?? null),
  );
  if (broken) return { problem: `The chain breaks at ${nameOf(broken)}.` };

  const runs = new Map<string, Run>();
  try {
    for (const event of events) replay(runs, event);
  } catch (error) {
    if (error instanceof Rejection) return { problem: error.message };
    throw error;
  }
  const run = runs.get(readied.stream) as Run;
  const predicate = predicateOf(run, request, readied);
  const subject = { name: run.source.location, digest: { gitCommit: predicate.commit } };
  return { content: { _type: STATEMENT_TYPE, subject: [subject], predicateType: PREDICATE_TYPE, predicate } };
}

function predicateOf(run: Run, request: EventView, { seq, at, hash }: EventView): Statement['predicate'] {
  const commit = String(run.reviewedCommit);
  const judged = stepsSinceLastWrite(run).filter((step) => step.commit === commit);
  const judges = judged.filter(({ service }) => service === 'reviewer' || service === 'gate');
  const models = run.steps.flatMap(({ node, result }) => (result?.model ? [{ node, model: result.model }] : []));
  const { checks = [], tests, untested, untried } = { ...judged.findLast(isVerification)?.result };
  return {
    run: run.id,
    project: run.project,
    requestedBy: request.actor,
    ticket: { ref: run.ref, sha256: run.ticket },
    startedFromChange: run.given !== undefined,
    evaluation: run.evaluation ?? false,
    baseCommit: run.source.baseCommit,
    commit,
    workflow: { name: run.workflow.name, sha256: String(hashOf(run.workflow.graph)) },
    executor: run.settings.executor,
    models: [...new Map(models.map((use) => [`${use.node} ${use.model}`, use])).values()],
    checks,
    tests,
    untested,
    untried,
    verdicts: [...new Map(judges.map((step) => [step.node, step])).values()].map((step) => ({
      node: step.node,
      role: String(roleOf(run, step)),
      outcome: String(step.outcome),
      report: step.result?.report ?? null,
    })),
    allowProtected: run.settings.allowProtected,
    event: { seq, at, hash },
  };
}

/** Accepts only a statement that this key signed for this very commit. */
export function checkAttestation(envelope: unknown, key: PublicKey, commit: string): Opened<Statement> {
  const opened = unseal(STATEMENT, envelope, key);
  if ('problem' in opened) return opened;
  const { gitCommit } = opened.content.subject[0].digest;
  return gitCommit === commit ? opened : { problem: `is for another commit, ${gitCommit}` };
}
