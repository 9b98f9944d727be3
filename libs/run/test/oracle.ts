import type { WorkflowNode } from '@andon/workflow';
import type { EventData, RunRequest } from '../src';

type StepData = EventData<'step.requested'> &
  EventData<'step.started'> &
  EventData<'allowance.changed'> &
  EventData<'step.finished'> &
  EventData<'step.released'>;
type RunData = RunRequest & EventData<'run.paused'> & EventData<'run.failed'>;

/** An event as a checker reads it: of any type, with whichever fields that type has. */
export interface RawEvent {
  type: string;
  at: string;
  runId?: string | null;
  data: Partial<StepData & RunData>;
}

type Node = WorkflowNode & { role?: string; when?: string };
type Verdict = Omit<RawEvent['data'], 'node'> & { node: Node; verify: unknown };

const WRITERS = ['IMPLEMENT', 'TESTS', 'DOCS', 'INFRA'];
const NOT_REVIEWERS = [...WRITERS, 'TRIAGE', 'SPEC', 'DIAGNOSE'];

/**
 * What is wrong with a log that calls a commit ready: that exact commit must have passed verification under the present
 * commands, every review that applies, and then the gate. It reads raw events, and imports no code from the decider.
 */
export function brokenPromises(events: RawEvent[]): string[] {
  const ready = events.find((event) => event.type === 'run.readied')?.data.commit;
  if (!ready) return [];
  const { workflow, settings } = events[0]?.data as RunRequest;
  const nodes: Node[] = workflow.graph.nodes;
  const visited = new Map<number | undefined, Node | undefined>();
  let change: (RawEvent['data']['change'] & { by?: string }) | undefined;
  let plan: RawEvent['data'] | undefined;
  let commands = settings.project.verify;
  let verdicts: Verdict[] = [];

  for (const { type, data } of events) {
    if (type === 'run.amended') commands = data.settings?.project.verify;
    if (type === 'step.requested')
      visited.set(
        data.step,
        nodes.find((node) => node.id === data.node),
      );
    if (type !== 'step.finished' && type !== 'step.released') continue;
    const node = visited.get(data.step);
    if (data.change && !data.change.refused) [change, verdicts] = [{ ...data.change, by: node?.role }, []];
    if (node?.role === 'SPEC' && data.outcome === 'passed') plan = data;
    if (node && data.outcome && data.outcome !== 'stopped') verdicts.push({ ...data, node, verify: commands });
  }

  const passed = (verdict?: Verdict) => verdict?.outcome === 'passed' && verdict.commit === ready;
  const applies = ({ when }: Node) =>
    when === 'ui-changed'
      ? change?.files.includes('web/a.css')
      : when !== 'user-visible' || plan?.userVisible !== false;
  const verification = verdicts.findLast(({ node }) => node.kind === 'verify');
  const lastVerdict = verdicts.findLast(({ node }) => node.kind !== 'deliver');
  const reviewers = nodes.filter((node) => node.kind === 'agent' && !NOT_REVIEWERS.includes(String(node.role)));
  const promises = {
    'written by a writer': change?.commit === ready && WRITERS.includes(String(change.by)),
    verified:
      passed(verification) && !!verification?.checks?.length && verification.checks.every(({ exitCode }) => !exitCode),
    'verified with the present commands': String(verification?.verify) === String(commands),
    reviewed: reviewers.filter(applies).every((node) => passed(verdicts.findLast((verdict) => verdict.node === node))),
    'accepted last': lastVerdict?.node.kind === 'gate' && passed(lastVerdict),
  };
  return Object.entries(promises).flatMap(([name, kept]) => (kept ? [] : name));
}

/**
 * What is wrong with the steps that a log has open at once. Only the base's checks may be open beside another step, or
 * reviews beside reviews. Delivery starts after the base's checks have passed, and no lease outlasts a halt.
 */
export function brokenOverlaps(events: RawEvent[], count: (what: string) => unknown = () => undefined): string[] {
  const open = new Map<unknown, RawEvent['data']>();
  const leased = new Set<unknown>();
  const broken: string[] = [];
  const isBase = ({ node }: RawEvent['data']) => node === 'prepare:checks';
  let hasBase = false;

  for (const { type, data } of events) {
    const step = open.get(data.step) ?? data;
    const others = [...open.values()].filter((other) => other !== step);
    if (type === 'step.requested') {
      const fits = (other: typeof step) =>
        isBase(other) !== isBase(step) || (other.service === 'reviewer' && step.service === 'reviewer');
      if (!others.every(fits))
        broken.push(`${step.node} was requested beside ${others.map(({ node }) => node).join()}`);
      open.set(data.step, data);
    }
    if (type === 'step.started') {
      if (step.service === 'delivery' && !hasBase) broken.push("delivery started without the base's checks");
      if (leased.size > 0)
        count(step.service === 'reviewer' ? 'reviews side by side' : "step beside the base's checks");
      leased.add(data.step);
    }
    if (type === 'step.finished' && step.node?.startsWith('prepare'))
      hasBase = data.outcome === 'passed' && !!data.checks;
    if (type === 'step.finished') open.delete(data.step);
    if (type === 'step.finished' || type === 'step.released') leased.delete(data.step);
    if (/^run\.(escalated|failed|cancelled|readied)$/.test(type)) {
      if (leased.size > 0) broken.push(`a lease outlasted ${type}`);
      open.clear();
    }
  }
  return broken;
}
