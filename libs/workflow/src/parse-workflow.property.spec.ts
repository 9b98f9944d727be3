import fc from 'fast-check';
import { BASE, parse, textOf } from '../test/base-workflow';
import { edgesOf, isReviewer, isWriter } from './index';

const writer = (next) => ({ kind: 'agent', role: 'DOCS', next });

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
