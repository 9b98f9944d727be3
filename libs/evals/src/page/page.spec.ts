import { report, trial } from '../../test/trials';
import { pageOf } from './page';

test("a model's text stays text", () => {
  const hostile = '</li><script>alert(1)</script>';
  const findings = [{ file: hostile, line: 1, severity: 'high', note: hostile }];
  const page = pageOf(
    report([trial({ case: hostile, detail: hostile, effort: hostile, models: [hostile], findings })]),
  );
  expect(page).not.toContain('<script');
  expect(page).toContain('&#60;script&#62;');
});

test('the chart puts a dearer effort to the right, and more catches higher', () => {
  const page = pageOf(
    report([trial({ effort: 'high', costUsd: 0.4 }), trial({ effort: 'low', costUsd: 0.1, outcome: 'fail' })]),
  );
  const pointOf = (effort) =>
    new RegExp(`Caught at ${effort}[^]*?cx="([\\d.]+)" cy="([\\d.]+)"`).exec(page).slice(1).map(Number);
  const [high, low] = [pointOf('high'), pointOf('low')];
  expect(high[0]).toBeGreaterThan(low[0]);
  expect(high[1]).toBeLessThan(low[1]);
});

test('errors alone give no chart and no rate', () => {
  const page = pageOf(report([trial({ outcome: 'error' })]));
  expect(page).toContain('no verdict');
  expect(page).not.toMatch(/<svg|NaN/);
});
