import { edgesOf, isReviewer, isWriter, parseWorkflow } from '@andon/workflow';
import fc from 'fast-check';
import { DrivenRun, settingsWith, sha } from '../test/driven-run';
import { brokenOverlaps, brokenPromises } from '../test/oracle';
import { MAX_INTERVENTIONS, play } from '../test/play';
import { validWorkflow } from '../test/workflows';
import { EVENT_TYPES, fold, isActive } from '.';

const seed = 4;
const workflows = fc.sample(validWorkflow, { seed, numRuns: 150 });
const sideBySide = workflows.filter(({ nodes }) =>
  nodes.some((node) => isReviewer(node.role) && isReviewer(nodes.find(({ id }) => id === node.next)?.role)),
);
const dice = fc.array(fc.nat(999), { minLength: 1, maxLength: 40, size: 'max' });

const times = (count: number, trouble: string) => Array(count).fill(trouble);
const OUTAGES = ['absent', 'lost', 'crashed', 'limited', 'held', 'spent'];
const SOUND = [
  [...times(3, 'none'), 'setback'],
  [...times(14, 'none'), ...times(4, 'setback'), ...OUTAGES],
  ['none', 'setback', ...OUTAGES],
];

/** Checks each generated run, and gives them all. */
function forEveryRun(troubles: string[][], numRuns: number, check: (driven: DrivenRun) => void, graphs = workflows) {
  const runs: DrivenRun[] = [];
  const property = fc.property(fc.constantFrom(...graphs), dice, fc.constantFrom(...troubles), (...story) => {
    runs.push(play(...story));
    expect(brokenOverlaps(runs.at(-1).events)).toEqual([]);
    check(runs.at(-1));
  });
  fc.assert(property, { seed, numRuns });
  return runs;
}

describe('the generated workflows', () => {
  const having = (count: number, test) => workflows.filter(({ nodes }) => nodes.filter(test).length >= count).length;

  it('are all accepted from a file, and nearly all differ', () => {
    const texts = workflows.map((graph) => `---\n${JSON.stringify(graph)}\n---\n`);
    expect(texts.filter((text) => !parseWorkflow({ name: 'flow.md', text }).ok)).toEqual([]);
    expect(new Set(texts).size).toBeGreaterThan(135);
  });

  it.each([
    ['three writers', 3, (node) => isWriter(node.role)],
    ['two reviewers', 2, (node) => isReviewer(node.role)],
    ['a review of the interface', 1, (node) => node.when === 'ui-changed'],
    ['a review that the plan decides on', 1, (node) => node.when === 'user-visible'],
    ['a diagnosis', 1, (node) => node.role === 'DIAGNOSE'],
    ['two planners', 2, (node) => node.role === 'SPEC'],
    ['two verifications', 2, (node) => node.kind === 'verify'],
    ['two gates', 2, (node) => node.kind === 'gate'],
    ['two retries', 2, (node) => node.kind === 'retry'],
    ['a fallback for exhausted retries', 1, (node) => node.exhausted && node.exhausted !== 'needs_human'],
    ['five branches', 5, (node) => new Set(edgesOf(node).map(({ target }) => target)).size > 1],
  ])('include at least five with %s', (_, count, test) => {
    expect(having(count, test)).toBeGreaterThanOrEqual(5);
  });
});

describe('the oracle', () => {
  const { events, run } = new DrivenRun().passTo();
  const forged = (node: string, changes: object) =>
    events.map((event) =>
      event.type === 'step.finished' && run.steps[event.data.step - 1].node === node
        ? { ...event, data: { ...event.data, ...changes } }
        : event,
    );

  it.each([
    ['code', { change: { ...run.change, files: ['web/a.css'] } }, 'reviewed'],
    ['verify', { checks: [] }, 'verified'],
    ['security', { commit: sha(1) }, 'reviewed'],
    ['gate', { outcome: 'failed' }, 'accepted last'],
  ])('notices a log in which %s says %j', (node, changes, promise) => {
    expect([brokenPromises(events), brokenPromises(forged(node, changes))]).toEqual([[], [promise]]);
  });

  it('notices commands that changed after verification', () => {
    const amended = { type: 'run.amended', data: { settings: settingsWith({}, { verify: ['make'] }) } };
    expect(brokenPromises([...events, amended])).toEqual(['verified with the present commands']);
  });
});

function expectAnEnd({ run }: DrivenRun) {
  // Between two retries or interventions no node is visited twice. Each may add a preparation, the base's
  // checks and an escalation.
  const { nodes } = run.workflow.graph;
  const rounds = nodes.reduce((sum, node) => sum + (node.maxRetries ?? 0), 1 + 2 * MAX_INTERVENTIONS);
  expect(isActive(run)).toBe(false);
  expect(run.steps.length).toBeLessThanOrEqual(rounds * (nodes.length + 3));
}

it('with sound workers, every run ends without the step budget, none fails, and none is ready unproved', () => {
  const runs = forEveryRun(SOUND, 1000, (driven) => {
    expectAnEnd(driven);
    expect(driven.run.stop?.reason.code).not.toBe('step_budget');
    expect(driven.run.failure).toBeUndefined();
    expect(brokenPromises(driven.events)).toEqual([]);
  });

  const types = new Set(runs.flatMap(({ events }) => events.map(({ type }) => type)));
  const ofForges = ['run.delivered', 'base.merged', 'pull_request.observed', 'notice.posted'];
  const unseen = ['text.cleaned', 'paths.exempted', ...ofForges, 'run.failed', 'run.cancelled'];
  expect(EVENT_TYPES.filter((type) => !types.has(type))).toEqual(unseen);
  const ready = runs.filter(({ run }) => run.status === 'ready');
  for (const type of ['retry.taken', 'run.answered', 'run.retried', 'run.paused', 'step.skipped'])
    expect(ready.filter(({ events }) => events.some((event) => event.type === type)).length).toBeGreaterThan(15);
  expect(runs.length - ready.length).toBeGreaterThan(100);
});

it('with reviews side by side that end in any order, no run fails and none is ready unproved', () => {
  const troubles = [...SOUND, [...times(4, 'none'), 'setback', 'absent', 'thrift']];
  let overlaps = 0;
  const check = (driven: DrivenRun) => {
    expect([isActive(driven.run), driven.run.failure, brokenPromises(driven.events)]).toEqual([false, undefined, []]);
    brokenOverlaps(driven.events, (what) => (overlaps += Number(what === 'reviews side by side')));
  };
  const runs = forEveryRun(troubles, 500, check, sideBySide);
  expect(Math.min(overlaps, runs.filter(({ run }) => run.status === 'ready').length)).toBeGreaterThan(50);
});

it('with a step budget that people raise little by little, no run fails and none is ready unproved', () => {
  const runs = forEveryRun([[...times(8, 'none'), 'setback', 'setback', 'absent', 'thrift']], 500, (driven) => {
    expect([driven.run.failure, brokenPromises(driven.events)]).toEqual([undefined, []]);
  });
  const raised = runs.filter(({ events }) => events.some(({ data }) => data.reason?.code === 'step_budget'));
  expect(raised.filter(({ run }) => run.status === 'ready').length).toBeGreaterThan(50);
});

it('with workers that lie, every run still ends, none is ready unproved, and its log gives its state', () => {
  const runs = forEveryRun([[...times(10, 'none'), 'setback', 'lost', 'lie', 'lie']], 500, (driven) => {
    expectAnEnd(driven);
    expect(brokenPromises(driven.events)).toEqual([]);
    expect(JSON.stringify(fold(driven.events))).toBe(JSON.stringify(driven.run));
  });
  for (const status of ['ready', 'failed'])
    expect(runs.filter(({ run }) => run.status === status).length).toBeGreaterThan(50);
});
