import fc from 'fast-check';
import { BoundedOutput } from './bounded-output';

it('gives nothing for no output', () => {
  expect(new BoundedOutput(10).text()).toBe('');
});

it('keeps the start and the end however the output is split', () => {
  const property = fc.property(fc.array(fc.string()), fc.integer({ min: 0, max: 40 }), (chunks, maxBytes) => {
    const output = new BoundedOutput(maxBytes);
    for (const chunk of chunks) output.add(Buffer.from(chunk));
    const all = chunks.join('');
    const omitted = Math.max(0, all.length - maxBytes);
    const head = Math.ceil(maxBytes / 2);
    const cut = `${all.slice(0, head)}\n[${omitted} bytes left out]\n${all.slice(head + omitted)}`;
    expect([output.text(), output.omittedBytes]).toEqual([omitted > 0 ? cut : all, omitted]);
  });
  fc.assert(property, { seed: 1 });
});
