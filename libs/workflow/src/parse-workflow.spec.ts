import { describeProblems } from '@andon/settings';
import fc from 'fast-check';
import { edgesOf, isReviewer, isWriter, parseWorkflow } from './index';

const FIRST_NODE_LINE = 4;
const BASE = {
  plan: { kind: 'agent', role: 'SPEC', next: 'code' },
  code: { kind: 'agent', role: 'IMPLEMENT', next: 'verify' },
  verify: { kind: 'verify', onPass: 'security', onFail: 'retry' },
  security: { kind: 'agent', role: 'SECURITY', next: 'gate', onChangesRequested: 'retry' },
  gate: { kind: 'gate', role: 'FOREMAN', onPass: 'deliver', onFail: 'retry', onNeedsHuman: 'needs_human' },
  retry: { kind: 'retry', maxRetries: 3, next: 'code', exhausted: 'needs_human' },
  deliver: { kind: 'deliver' },
};

const textOf = (nodes, start) =>
  `---\nstart: ${start}\nnodes:\n${nodes.map((node) => `  - ${JSON.stringify(node)}\n`).join('')}---\nNotes.\n`;
const parse = (text) => parseWorkflow({ name: 'flow.md', text });
const said = (parsed) => (parsed.ok ? 'accepted' : describeProblems(parsed.problems));

/** The base workflow with some nodes' fields changed, and nodes added or, by null, removed. */
function edited({ start = 'plan', ...changes }) {
  const keys = Object.keys({ ...BASE, ...changes }).filter((key) => changes[key] !== null);
  const nodes = keys.map((key) => ({ id: key, ...BASE[key], ...changes[key] }));
  return { text: textOf(nodes, start), lineOf: (key) => (key === 'start' ? 2 : FIRST_NODE_LINE + keys.indexOf(key)) };
}

describe('the file', () => {
  it.each([
    ['', 'flow.md:1: The file must start with front matter'],
    ['start: plan\n', 'flow.md:1: The file must start with front matter'],
    ['\n---\nstart: plan\n', 'flow.md:2: The front matter that starts here never ends'],
    ['---\n---\n', 'flow.md:1: start is missing'],
    ['---\nstart: a\nnodes: []\n---\n', 'flow.md:3: nodes must not be empty'],
  ])('%j is refused', (text, message) => {
    expect(said(parse(text))).toContain(message);
  });

  it('reads the same with a byte-order mark, CRLF, a blank first line and spaces after the dashes', () => {
    const { text } = edited({});
    expect(parse(text).value.nodes).toHaveLength(7);
    expect(parse(`\uFEFF\n${text}`.replaceAll('---', '--- ').replaceAll('\n', '\r\n'))).toEqual(parse(text));
  });

  it('is blamed at the very field when a node spans several lines', () => {
    const text = '---\nstart: a\nnodes:\n  - id: a\n    kind: verify\n    onPass: a\n    onFail: nowhere\n---\n';
    expect(said(parse(text))).toMatch(/^flow.md:7: The edge onFail of "a" leads to "nowhere"/);
  });
});

const writer = (next) => ({ kind: 'agent', role: 'DOCS', next });
const reviewer = (next, more = {}) => ({ kind: 'agent', role: 'REVIEW', next, onChangesRequested: 'retry', ...more });

it.each([
  ['a writer without onNeedsFiles', {}],
  ['no planner', { start: 'code', plan: null }],
  ['two writers in a row', { code: { next: 'docs' }, docs: writer('verify') }],
  [
    'the review before verification',
    { code: { next: 'security' }, security: { next: 'verify' }, verify: { onPass: 'gate' } },
  ],
  ['DIAGNOSE without onPlan', { verify: { onFail: 'why' }, why: { kind: 'agent', role: 'DIAGNOSE', next: 'retry' } }],
  ['a conditional review after a plan', { security: { when: 'user-visible' } }],
  ['narrowed tools', { code: { tools: ['read_file', 'edit_file'] } }],
  ['one retry that falls back on another', { retry: { exhausted: 'replan' }, replan: { ...BASE.retry, next: 'plan' } }],
])('accepts a workflow with %s', (_name, changes) => {
  expect(said(parse(edited(changes).text))).toBe('accepted');
});

it.each([
  ['an unknown kind', { verify: { kind: 'verfy' } }, 'verify', 'kind cannot be "verfy". Did you mean verify?'],
  ['an unknown role', { code: { role: 'WIZARD' } }, 'code', 'role cannot be "WIZARD"'],
  ['an unknown condition', { security: { when: 'friday' } }, 'security', 'Use one of: ui-changed, user-visible.'],
  ['a field of another kind', { verify: { when: 'ui-changed' } }, 'verify', 'Use one of: id, kind, onPass, onFail.'],
  ['a gate that is not FOREMAN', { gate: { role: 'REVIEW' } }, 'gate', 'role must be FOREMAN'],
  ['a retry without a bound', { retry: { maxRetries: undefined } }, 'retry', 'maxRetries is missing'],
  ['a duplicate id', { twin: { ...writer('verify'), id: 'code' } }, 'twin', 'Duplicate id "code"'],
  ['the id needs_human', { needs_human: { kind: 'deliver' } }, 'needs_human', 'is reserved'],
  ['the id prepare', { start: 'prepare', prepare: writer('plan') }, 'prepare', 'is reserved'],
  ['an id that every object has', { odd: { ...writer('plan'), id: 'constructor' } }, 'odd', 'is reserved'],
  ['a dangling edge', { code: { next: 'verfy' } }, 'code', 'which is not a node. Did you mean verify?'],
  ['a start that is no node', { start: 'needs_human' }, 'start', 'is not a node'],
  ['an unreachable node', { spare: writer('verify') }, 'spare', 'unreachable'],
  [
    'a reviewer that cannot object',
    { security: { onChangesRequested: undefined } },
    'security',
    'has no onChangesRequested',
  ],
  ['onChangesRequested on a writer', { code: { onChangesRequested: 'retry' } }, 'code', 'Remove onChangesRequested'],
  ['onNeedsFiles on a reviewer', { security: { onNeedsFiles: 'retry' } }, 'security', 'Remove onNeedsFiles'],
  ['onPlan on a planner', { plan: { onPlan: 'retry' } }, 'plan', 'Remove onPlan'],
  ['a conditional writer', { code: { when: 'ui-changed' } }, 'code', 'only a review can be skipped'],
  ['a conditional planner', { plan: { when: 'ui-changed' } }, 'plan', 'only a review can be skipped'],
  [
    'tools that widen a role',
    { security: { tools: ['run_command'] } },
    'security',
    'SECURITY does not hold run_command',
  ],
  ['a cycle without a retry', { verify: { onFail: 'code' } }, 'verify', 'verify → code → verify has no bounded retry'],
  ['a node that leads to itself', { code: { onNeedsFiles: 'code' } }, 'code', 'code → code has no bounded retry'],
  ['a cycle through exhausted', { retry: { exhausted: 'code' } }, 'retry', 'has no bounded retry'],
  ['no verification', { code: { next: 'security' }, verify: null }, 'code', 'misses verification'],
  [
    'a write after verification',
    { verify: { onPass: 'docs' }, docs: writer('security') },
    'docs',
    'misses verification',
  ],
  [
    'a write after a review',
    { code: { next: 'early' }, early: reviewer('docs'), docs: writer('verify') },
    'docs',
    'misses the reviewer "early"',
  ],
  [
    'a reviewer only on the failing path',
    { verify: { onFail: 'aside' }, aside: reviewer('retry') },
    'code',
    'misses the reviewer "aside"',
  ],
  ['no gate', { security: { next: 'deliver' }, gate: null }, 'security', "only a gate's onPass may"],
  [
    'a step after the gate',
    { gate: { onPass: 'late' }, late: reviewer('deliver') },
    'late',
    "only a gate's onPass may",
  ],
  ['a failed check that goes on', { verify: { onFail: 'security' } }, 'verify', 'without another write'],
  ['requested changes that go on', { security: { onChangesRequested: 'gate' } }, 'security', 'without another write'],
  ['a rejection that is asked again', { retry: { next: 'verify' } }, 'gate', 'without another write'],
  ['a doubt that is delivered', { gate: { onNeedsHuman: 'deliver' } }, 'gate', 'without another write'],
  ['an unfinished write that goes on', { code: { onNeedsFiles: 'verify' } }, 'code', 'without another write'],
  ['exhausted retries that are delivered', { retry: { exhausted: 'deliver' } }, 'retry', 'without another write'],
  ['no write at all', { plan: { next: 'verify' } }, 'start', 'delivers with no write at all'],
  [
    'verification before any write',
    { start: 'early', early: { kind: 'verify', onPass: 'plan', onFail: 'plan' } },
    'early',
    'before there is a change',
  ],
  [
    'a condition with no plan to read',
    { start: 'code', plan: null, security: { when: 'user-visible' } },
    'security',
    'read from the plan',
  ],
  [
    'a new plan after a conditional review',
    { security: { when: 'user-visible', next: 'again' }, again: { ...BASE.plan, next: 'gate' } },
    'security',
    'read from the plan',
  ],
])('refuses %s, at the line of the node', (_name, changes, blamed, cause) => {
  const { text, lineOf } = edited(changes);
  expect(parse(text).problems).toContainEqual({
    file: 'flow.md',
    line: lineOf(blamed),
    message: expect.stringContaining(cause),
  });
});

it('refuses a workflow that can never deliver', () => {
  expect(said(parse(edited({ gate: { onPass: 'needs_human' }, deliver: null }).text))).toContain(
    'No node is of kind deliver',
  );
});

it('decides a graph that has more paths than could ever be walked', () => {
  const forks = Array.from({ length: 90 }, (_, n) => [
    `w${n}`,
    { ...writer(n < 89 ? `w${n + 1}` : 'code'), onNeedsFiles: n < 88 ? `w${n + 2}` : 'code' },
  ]);
  expect(said(parse(edited({ plan: { next: 'w0' }, ...Object.fromEntries(forks) }).text))).toBe('accepted');
});

/** Plays every run that a graph allows, step by step, and says how one of them goes wrong. */
function misbehaviour({ start, nodes }) {
  const reviewers = nodes.filter((node) => isReviewer(node.role)).map((node) => node.id);
  const play = (id, { retried, passed, sinceRetry }) => {
    const node = nodes.find((candidate) => candidate.id === id);
    if (!node) return undefined;
    if (sinceRetry.includes(id)) return 'loops for ever';
    if (node.kind === 'deliver')
      return passed?.at(-1) === 'gate' && ['verify', ...reviewers].every((check) => passed.includes(check))
        ? undefined
        : 'delivers unchecked';
    return edgesOf(node).reduce((found, { target, failing }) => {
      const counted = node.kind === 'retry' && !failing;
      if (found || (counted && retried.includes(id))) return found;
      const evidence = isWriter(node.role) ? [] : passed && [...passed, node.kind === 'agent' ? id : node.kind];
      return play(target, {
        retried: counted ? [...retried, id] : retried,
        passed: failing ? undefined : evidence,
        sinceRetry: counted ? [] : [...sinceRetry, id],
      });
    }, undefined);
  };
  return play(start, { retried: [], passed: undefined, sinceRetry: [] });
}

it('accepts no rewiring under which a run could loop for ever or deliver unchecked work', () => {
  const nodes = Object.entries({
    ...BASE,
    code: { ...BASE.code, next: 'docs', onNeedsFiles: 'replan' },
    docs: writer('verify'),
    replan: { ...BASE.retry, next: 'plan' },
  }).map(([id, node]) => ({ id, ...node }));
  const edges = nodes.flatMap((node) => edgesOf(node).map(({ name }) => [node.id, name]));
  const rewiring = fc.tuple(fc.constantFrom(...edges), fc.constantFrom('needs_human', ...nodes.map((node) => node.id)));
  const seen = { accepted: 0, unsafe: 0 };

  for (const rewirings of fc.sample(fc.array(rewiring, { minLength: 1, maxLength: 3 }), { seed: 11, numRuns: 600 })) {
    const rewired = structuredClone(nodes);
    for (const [[id, name], target] of rewirings) rewired.find((node) => node.id === id)[name] = target;
    const wrong = misbehaviour({ start: 'plan', nodes: rewired });
    const { ok } = parse(textOf(rewired, 'plan'));
    expect({ rewirings, wrong: ok ? wrong : undefined }).toEqual({ rewirings, wrong: undefined });
    seen.accepted += Number(ok);
    seen.unsafe += Number(wrong !== undefined);
  }
  expect(seen.accepted).toBeGreaterThan(30);
  expect(seen.unsafe).toBeGreaterThan(30);
});
