import { Refusal } from '@andon/home';
import { matcherOf } from '@andon/run';
import { effortSchema, type Effort } from '@andon/workflow';
import type { Case } from '../cases/load-case';
import type { EvalSet } from '../cases/load-set';
import type { Trial } from '../report';

export interface Planned {
  subject: Case;
  kind: Trial['kind'];
  effort: Effort | undefined;
  repeat: number;
  graded: boolean;
}

export interface PlanOptions {
  case?: string[];
  effort?: string[];
  repeats?: number;
  grade?: boolean;
}

function casesOf({ name, cases }: EvalSet, globs: string[] | undefined): Case[] {
  const unmatched = globs?.find((glob) => !cases.some((subject) => matcherOf([glob])(subject.name)));
  if (unmatched === undefined) return cases.filter((subject) => !globs || matcherOf(globs)(subject.name));
  const message = `No case of ${name} matches "${unmatched}". \`andon eval list --set\` names a set's cases.`;
  throw new Refusal('bad_usage', message);
}

function effortNamed(name: string): Effort {
  const { data } = effortSchema.safeParse(name);
  if (data) return data;
  throw new Refusal('bad_usage', `There is no effort "${name}". Choose from ${effortSchema.options.join(', ')}.`);
}

const kindsOf = (subject: Case): Trial['kind'][] =>
  subject.kind === 'ticket' ? ['ticket'] : subject.twin ? ['defect', 'twin'] : ['defect'];

/** Efforts take turns within a case, so that an eval that ends early has measured them on the same cases. */
export function planOf(set: EvalSet, options: PlanOptions): Planned[] {
  const cases = casesOf(set, options.case);
  const efforts = [...new Set(options.effort?.map(effortNamed) ?? set.efforts ?? [undefined])];
  return Array.from({ length: options.repeats ?? 1 }, (_, index) => index + 1).flatMap((repeat) =>
    cases.flatMap((subject) =>
      efforts.flatMap((effort) =>
        kindsOf(subject).map((kind) => ({ subject, kind, effort, repeat, graded: options.grade ?? kind === 'ticket' })),
      ),
    ),
  );
}

export function notRun({ subject, kind, effort, repeat }: Planned, why: string): Trial {
  return {
    ...{ case: subject.name, about: subject.about, digest: subject.digest, kind, effort: effort ?? null, repeat },
    ...{ outcome: 'error', detail: `Not run. ${why}`, runId: null, status: null, reason: null, models: [] },
    ...{ costUsd: 0, costEstimated: false, turns: 0, retries: 0, files: [], findings: [], grades: [], gradingUsd: 0 },
  };
}
