import { describeProblems } from '@andon/settings';
import { BASE, parse, textOf } from '../test/base-workflow';
import { violationsOf } from './parse-workflow';

const FIRST_NODE_LINE = 4;

const said = (parsed) => (parsed.ok ? 'accepted' : describeProblems(parsed.problems));

/** The base workflow with some nodes' fields changed, and nodes added or, by null, removed. */
function edited({ start = 'plan', ...changes }) {
  const keys = Object.keys({ ...BASE, ...changes }).filter((key) => changes[key] !== null);
  const nodes = keys.map((key) => ({ id: key, ...BASE[key], ...changes[key] }));
  return {
    graph: { start, nodes },
    text: textOf(nodes, start),
    lineOf: (key) => (key === 'start' ? 2 : FIRST_NODE_LINE + keys.indexOf(key)),
  };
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

it.each([
  [{ start: 'nowhere' }, ['start'], 'is not a node'],
  [{ odd: { ...writer('plan'), id: 'code' } }, ['nodes', 7, 'id'], 'Duplicate'],
  [{ code: { when: 'ui-changed' } }, ['nodes', 1, 'when'], 'Remove when'],
  [{ security: { onChangesRequested: undefined } }, ['nodes', 3], 'has no onChangesRequested'],
  [{ security: { tools: ['search', 'write_file'] } }, ['nodes', 3, 'tools', 1], 'from: read_file, list_files'],
  [{ gate: { onPass: 'needs_human' }, deliver: null }, ['nodes'], 'No node is of kind deliver'],
  [{ gate: { onFail: 'deliver' } }, ['nodes', 4, 'onFail'], "only a gate's onPass may"],
  [{ verify: { onPass: 'deliver' } }, ['nodes', 2, 'onPass'], "only a gate's onPass may"],
  [{ plan: { next: 'verify' } }, ['start'], 'plan → verify → security → gate → deliver delivers with no write'],
  [
    { start: 'early', early: { ...BASE.gate, onPass: 'plan' } },
    ['nodes', 7],
    'reaches "early" before there is a change',
  ],
  [{ code: { next: 'security' } }, ['nodes', 1], 'code → security → gate → deliver misses verification'],
  [{ start: 'code', plan: null, security: { when: 'user-visible' } }, ['nodes', 2, 'when'], 'read from the plan'],
])('blames %j on the field %j', (changes, path, cause) => {
  expect(violationsOf(edited(changes).graph)).toContainEqual({ path, message: expect.stringContaining(cause) });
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

describe('a workflow that starts from a change', () => {
  const nodes = [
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
  ];

  it('needs no writer', () => {
    expect(violationsOf({ startsFrom: 'change', start: 'verify', nodes })).toEqual([]);
    expect(violationsOf({ start: 'verify', nodes })[0].message).toContain('no write at all');
  });

  it('is the only kind that is told of a given change', () => {
    const told = JSON.stringify(violationsOf({ start: 'gate', nodes: nodes.slice(1) }));
    expect([told.includes('no write at all'), told.includes('given change')]).toEqual([true, false]);
  });

  it('has to verify that change', () => {
    expect(violationsOf({ startsFrom: 'change', start: 'gate', nodes: nodes.slice(1) })).toEqual([
      {
        path: ['start'],
        message: expect.stringMatching(/^The path the given change .*gate.*deliver misses verification/),
      },
    ]);
  });
});
