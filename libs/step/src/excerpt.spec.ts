import { excerpt } from './excerpt';

const passing = (count: number) =>
  Array.from({ length: count }, (_, index) => `ok ${index} - throws an Error when it has failed`);

describe('an excerpt of output', () => {
  it('leaves short output whole, without colours', () => {
    expect([excerpt('', 100), excerpt('\u001b[31mred\u001b[0m', 100)]).toEqual(['', 'red']);
  });

  it('keeps a failure in the middle of a long log, and the totals at its end', () => {
    const log = [...passing(20_000), 'not ok - adds tax', '  expected: 6', ...passing(20_000), '# fail 1'].join('\n');
    const short = excerpt(log, 4000);
    expect(short).toContain('not ok - adds tax\n  expected: 6');
    expect(short).toMatch(/^ok 0 .*lines left out.*# fail 1$/s);
    expect(short.length).toBeLessThan(4200);
  });

  it('cuts one endless line', () => {
    expect(excerpt(`Error: ${'x'.repeat(1e6)}`, 4000)).toMatch(/^Error: x{293}…$/);
  });
});

it('cuts a long line before a word, which may be a secret', () => {
  expect(excerpt(`${'a '.repeat(245)}password-of-the-database ${'b'.repeat(900)}`, 1000)).toMatch(/a …$/);
});
