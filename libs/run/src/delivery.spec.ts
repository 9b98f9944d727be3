import { changeNumber, DrivenRun, hash, settingsWith, sha, STANDARD, standardWith } from '../test/driven-run';
import {
  conflictedPaths,
  endingOfPullRequest,
  isCausedBySender,
  issueToClose,
  keyOfRepository,
  mergesOf,
  missingEvidence,
  ownFaultOf,
  EVENT_TYPES,
} from '.';

const repository = { forge: 'github', apiUrl: 'https://forge.example', name: 'Acme/Shop' } as const;
const target = { ...repository, url: 'https://forge.example/acme/shop.git' };
const pullRequest = { number: 7, url: 'https://forge.example/acme/shop/pull/7' };
const source = { location: '/shop', key: hash('a'), baseCommit: sha('f'), bundles: [hash('c'), hash('f')] };
const mergeOf = (conflicts?: string[]) => ({ source, change: { ...changeNumber(99), conflicts } });
const repairOf = (ordinal: number) => ({
  of: 'run-0000000002',
  ordinal,
  pullRequest,
  closes: 3,
  brief: hash(1),
  pointKeys: [],
  plans: [],
  explained: [],
  consents: [hash(5)],
});

const REVIEW = {
  startsFrom: 'change',
  start: 'verify',
  nodes: [
    { id: 'verify', kind: 'verify', onPass: 'gate', onFail: 'needs_human' },
    {
      id: 'gate',
      kind: 'gate',
      role: 'FOREMAN',
      onPass: 'deliver',
      onFail: 'needs_human',
      onNeedsHuman: 'needs_human',
    },
    { id: 'deliver', kind: 'deliver' },
  ],
} as const;

const runWith = (more: object = { target }, graph = STANDARD) => new DrivenRun(settingsWith(), graph, undefined, more);
const atDelivery = (more?: object, graph?) => runWith(more, graph).passTo('deliver');
function delivered(more?: object) {
  const driven = atDelivery(more);
  driven.finish({ pullRequest });
  return driven;
}

describe('delivery', () => {
  it('ends ready with delivery off, and delivered with it on', () => {
    expect(atDelivery({}).finish()).toEqual(['step.finished', 'run.readied']);
    const { run, events } = delivered();
    expect(run).toMatchObject({
      status: 'delivered',
      pullRequest,
      reviewedCommit: run.change.commit,
      halt: run.seq - 1,
    });
    expect(events.at(-1).data).toEqual({ commit: run.change.commit, pullRequest });
  });

  it.each([
    [{ target }, {}, 'passed without a pull request'],
    [{}, { pullRequest }, 'opened a pull request while delivery is off'],
    [{ target }, { pullRequest, commit: sha(99) }, "passed a commit that is not the run's"],
    [{ target }, { pullRequest, commit: undefined }, "passed a commit that is not the run's"],
    [{ target }, { outcome: 'failed' }, 'reported "failed"'],
    [{ target }, { outcome: 'merged' }, 'reported a merge with nothing to merge'],
    [{}, { outcome: 'merged', merge: mergeOf() }, 'reported a merge with nothing to merge'],
    [{ target }, { pullRequest, merge: mergeOf() }, 'reported a merge that it may not make'],
  ])('fails the run %# on a result that no sound service sends', (more, result, fault) => {
    const driven = atDelivery(more);
    driven.finish(result);
    expect(driven.run).toMatchObject({
      status: 'failed',
      failure: `The delivery service ${fault}.`,
      halt: driven.run.seq,
    });
    expect(ownFaultOf(driven.run)).toBe('broken_invariant');
  });

  it.each([[{ merge: mergeOf() }], [{}]])('takes a merge from no other service', (result) => {
    const driven = runWith().passTo('verify');
    driven.finish({ outcome: 'merged', ...result });
    expect(driven.run.failure).toBe('The verifier service reported a merge that it may not make.');
  });

  it('repeats only itself on retry, with the target as it is then', () => {
    const driven = atDelivery().halt('delivery_failed');
    expect(driven.stop).toEqual(['needs_human', 'delivery_failed', 'deliver']);
    driven.send({ type: 'retry', settings: settingsWith(), target: { ...target, url: 'moved' } });
    expect([driven.step.node, driven.run.target.url]).toEqual(['deliver', 'moved']);
    driven.halt('delivery_failed').send({ type: 'retry', settings: settingsWith() });
    expect(driven.passTo().run.status).toBe('ready');
  });

  it("waits out a forge's limit without pausing other runs, and not for ever", () => {
    const limited = (retryAfterMs: number) => {
      const driven = atDelivery();
      driven.end({ kind: 'released', cause: 'limited', trace: {}, retryAfterMs });
      return driven.run;
    };
    expect(limited(5000).pause.byProvider).toBe(false);
    expect(limited(1e12).stop.reason).toMatchObject({
      code: 'delivery_failed',
      message: expect.stringMatching(/^The forge's rate/),
    });
  });
});

describe('a merge', () => {
  it('is prepared, verified, reviewed and gated before it can be delivered', () => {
    const driven = atDelivery();
    expect(mergesOf(driven.run)).toEqual([]);
    driven.finish({ outcome: 'merged', merge: mergeOf() });
    expect(driven.run).toMatchObject({ source, change: { commit: sha(99) }, newestChange: { commit: sha(99) } });
    expect([mergesOf(driven.run), conflictedPaths(driven.run)]).toEqual([[mergeOf()], []]);
    driven.passTo('deliver').finish({ pullRequest });
    expect(driven.trail.slice(8)).toEqual([
      'deliver#1 merged',
      'prepare#2 passed',
      'verify#2 passed',
      'security#2 passed',
      'ux#2 skipped',
      'gate#2 passed',
      'deliver#2 passed',
    ]);
    expect(driven.run.reviewedCommit).toBe(sha(99));
  });

  it('owes nothing to verdicts before it, even on the same commit', () => {
    const driven = atDelivery();
    driven.finish({ outcome: 'merged', merge: { source, change: driven.run.change } });
    expect(missingEvidence(driven.run)).toContain('the review "security"');
  });

  it('goes to the writer when it conflicts, and cannot be ready as it is', () => {
    const driven = atDelivery();
    driven.finish({ outcome: 'merged', merge: mergeOf(['a.js']) });
    expect(missingEvidence(driven.run)).toEqual(['the settling of its conflicts']);
    driven.finish();
    expect([driven.step.node, conflictedPaths(driven.run)]).toEqual(['code', ['a.js']]);
    expect(missingEvidence(driven.passTo('deliver').run)).toEqual([]);
  });

  it('starts over in a workflow without a writer, and stops there if it conflicts', () => {
    const [clean, conflicted] = [undefined, ['a.js']].map((conflicts) => {
      const driven = atDelivery({ target, given: changeNumber(50) }, REVIEW);
      driven.finish({ outcome: 'merged', merge: mergeOf(conflicts) });
      return driven;
    });
    expect(clean.step.then).toBe('verify');
    expect(conflicted.stop).toEqual(['needs_human', 'delivery_failed', 'deliver']);
    expect(conflicted.run).toMatchObject({
      change: { commit: sha(50) },
      stop: { reason: { message: expect.stringContaining('no writer') } },
    });
  });
});

describe('a repair', () => {
  const repair = (ordinal: number) =>
    runWith(
      { target, repair: repairOf(ordinal), given: { ...changeNumber(50), conflicts: ['b.js'] } },
      standardWith({}, 'plan'),
    );

  it("starts from the given change and its pull request's consents", () => {
    const driven = repair(2);
    expect(driven.run).toMatchObject({
      status: 'queued',
      change: { commit: sha(50) },
      newestChange: { commit: sha(50) },
      consents: [hash(5)],
    });
    expect(driven.dataOf('guard.passed')[0]).toMatchObject({
      guard: 'repair_budget',
      examined: { repairs: 1, limit: 2 },
    });
    expect(conflictedPaths(driven.run)).toEqual(['b.js']);
  });

  it('is the third only on the word of a person', () => {
    const driven = repair(3);
    expect([...driven.stop, driven.trail]).toEqual(['needs_human', 'repairs_exhausted', 'plan', []]);
    expect(driven.run.stop.reason.message).toContain('its 2 repairs');
    expect(ownFaultOf(driven.run)).toBeUndefined();
    driven.send({ type: 'answer', text: hash(1) });
    expect(driven.step.then).toBe('plan');
  });
});

describe('what happens outside', () => {
  const seen = (kind, key = kind) =>
    ({ type: 'observe', observation: { kind, key, by: null, happenedAt: 'then' } }) as const;

  it('is recorded once for a pull request, and its last end counts', () => {
    expect(runWith().send(seen('merged'))).toEqual({ code: 'wrong_state', message: 'The run has no pull request.' });
    const driven = delivered();
    expect(driven.run.observations).toEqual([]);
    const endings = ['approved', 'closed', 'closed', 'reopened', 'merged', 'changes_requested'].map((kind) => [
      driven.send(seen(kind)).length,
      endingOfPullRequest(driven.run)?.kind,
    ]);
    expect(endings).toEqual([
      [1, undefined],
      [1, 'closed'],
      [0, 'closed'],
      [1, undefined],
      [1, 'merged'],
      [1, 'merged'],
    ]);
  });

  it('is noted once for each halt and place', () => {
    const driven = runWith();
    const notices = [
      ['origin', 1],
      ['origin', 1],
      ['faults', 1],
      ['origin', 2],
      ['origin', 1],
    ];
    expect(notices.map(([to, halt]) => driven.send({ type: 'notice', notice: { to, halt, id: '1' } }).length)).toEqual([
      1, 0, 1, 1, 0,
    ]);
    expect(driven.run.notices).toHaveLength(3);
  });

  it('answers only the question that it was written to', () => {
    const driven = runWith().passTo('triage').halt('needs_information');
    const { halt, seq } = driven.run;
    expect(halt).toBe(seq);
    expect(driven.send({ type: 'answer', text: hash(1), halt })).toContain('run.answered');
    expect(driven.halt('needs_information').send({ type: 'answer', text: hash(1), halt })).toMatchObject({
      code: 'stale',
    });
  });

  it.each([
    [{ target, origin: { kind: 'issue', repository: { ...repository, name: 'acme/shop' }, number: 4 } }, 4],
    [{ target, origin: { kind: 'issue', repository: { ...repository, name: 'acme/other' }, number: 4 } }, undefined],
    [{ origin: { kind: 'issue', repository, number: 4 } }, undefined],
    [{ target, origin: { kind: 'schedule', name: 'tidy', files: 1 } }, undefined],
    [{ target }, undefined],
    [{ target, repair: repairOf(1), origin: { kind: 'issue', repository, number: 7 } }, 3],
  ])('closes only the issue that the ticket is, in case %#', (more, number) => {
    expect(keyOfRepository(repository)).toBe('https://forge.example/acme/shop');
    expect(issueToClose(runWith(more).run)).toBe(number);
  });

  it("is the sender's doing, unlike what the engine decides", () => {
    expect(EVENT_TYPES.filter((type) => isCausedBySender({ type, data: {} })).toSorted()).toEqual(
      'notice.posted paths.exempted pull_request.observed run.amended run.answered run.cancelled run.requested run.retried step.finished step.released step.started'.split(
        ' ',
      ),
    );
    expect(
      ['scope', 'cost_budget'].map((guard) => isCausedBySender({ type: 'guard.passed', data: { guard } })),
    ).toEqual([true, false]);
  });
});

describe("Andon's own faults", () => {
  const crashing = (node: string, times: number) => {
    const driven = runWith().passTo(node);
    for (let crash = 0; crash < times; crash++) driven.end({ kind: 'released', cause: 'crashed', trace: {} });
    return driven;
  };

  it.each([
    ['coder_crashed', () => crashing('code', 3)],
    [undefined, () => crashing('code', 2).halt('cannot_build')],
    ['broken_delivery', () => atDelivery().halt('delivery_failed', { detail: hash(1) })],
    [undefined, () => atDelivery().halt('delivery_failed')],
    [undefined, () => atDelivery().halt('protected_path', { detail: hash(1) })],
    ['unreadable_verdict', () => runWith().passTo('security').halt('agent_failed').passTo()],
    [undefined, () => runWith().passTo('security').halt('agent_failed')],
    ['unreadable_verdict', () => runWith().passTo('gate').halt('agent_failed')],
    [undefined, () => runWith().passTo('gate').halt('login_expired')],
    [undefined, () => runWith().passTo('plan').halt('agent_failed')],
    [
      undefined,
      () => {
        const driven = runWith().passTo('gate');
        driven.finish({ outcome: 'needs_human' });
        return driven;
      },
    ],
    [undefined, () => delivered()],
  ])('case %#: %s', (kind, play) => {
    expect(ownFaultOf(play().run)).toBe(kind);
  });
});
