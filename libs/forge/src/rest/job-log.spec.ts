import { excerptOf } from './job-log';

const stamped = (...parts: string[]) => parts.join('\r\n').replace(/^(?=.)/gm, '2026-01-02T03:04:05.6789012Z ');
const noise = (word: string) => Array.from({ length: 5000 }, (_, index) => `${word} ${index}`).join('\r\n');
const EXIT = '##[error]Process completed with exit code 1.';

it('gives nothing for an empty log, and a short one whole, less its times and colours', () => {
  expect(excerptOf('')).toBe('');
  expect(excerptOf(`\uFEFF${stamped('\u001B[31mRed\u001B[0m', EXIT)}`)).toBe(`Red\n${EXIT}`);
});

it('gives the end of a log that marks no failure', () => {
  expect(excerptOf(stamped(noise('setup'), 'Killed'))).toMatch(/^\[…\]\n[^]{19993}\nKilled$/);
});

it.each([EXIT, '::error::Tests failed', '  ❌  Failure - Main npm test'])(
  'keeps what led to %s, however long the clean-up',
  (mark) => {
    const excerpt = excerptOf(stamped(noise('setup'), 'expected 3, got 4', mark, 'its second line', noise('cleanup')));
    expect(excerpt).toContain(`expected 3, got 4\n${mark}\nits second line`);
    expect(excerpt).toMatch(/^\[…\]\nsetup[^]*cleanup \d+\n\[…\]$/);
    expect(excerpt.length).toBeLessThan(20_010);
  },
);

it('keeps a failure beside an earlier one that was allowed, and a later one of the clean-up', () => {
  const causes = ['allowed', 'real', 'cleanup'];
  const excerpt = excerptOf(stamped(...causes.flatMap((cause) => [noise('step'), `cause: ${cause}`, EXIT])));
  expect(excerpt.match(/(?<=cause: )\w+/g)).toEqual(causes);
});

it('keeps to its size with one huge line, or thousands of failures', () => {
  expect(excerptOf(stamped('the cause', 'x'.repeat(1e6), EXIT))).toContain('the cause');
  const excerpt = excerptOf(stamped(noise('##[error]lint')));
  expect([excerpt.startsWith('##[error]lint 0\n'), excerpt.length < 20_010]).toEqual([true, true]);
});
