import canonicalize from 'canonicalize';
import fc from 'fast-check';
import { seal } from './chain';

const sealed = (data: object) =>
  seal('odd', undefined, [
    { type: 'thing.happened', at: '2027-01-01T00:00:00.000Z', actor: 'engine', data } as never,
  ])[0];

it('seals any JSON in the canonical form that the verifier computes', () => {
  const text = fc.string({
    unit: fc.oneof(
      fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }),
      fc.constantFrom('\\', 'ud83d', '"', '1', '\n'),
    ),
  });
  const value = fc.oneof(text, fc.jsonValue({ stringUnit: 'binary' }), fc.constant(undefined));
  const property = fc.property(fc.dictionary(text, value), (data) => {
    const { body, hash: _, ...event } = sealed(data);
    expect(body).toBe(canonicalize({ ...event, data }));
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});

it.each([
  [{}, '{}'],
  [{ 10: -0, 9: 1e21 }, '{"10":0,"9":1e+21}'],
  [{ text: '\\\udc00 \\ud83d \ud83d\ude00' }, '{"text":"\\\\\ufffd \\\\ud83d \ud83d\ude00"}'],
  [{ '\ud83d': 1, '\ue000': 2 }, '{"\ue000":2,"\ufffd":1}'],
])('sorts keys as text, and replaces only half a surrogate pair: %j', (data, json) => {
  expect(sealed(data).body).toContain(`"data":${json},`);
});
