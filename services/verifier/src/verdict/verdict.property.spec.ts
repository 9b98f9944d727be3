import fc from 'fast-check';
import { checkOf, declaring, edited, factsOf, green, red, skipped } from '../../test/results';
import { failureOf, judge, summarise } from './verdict';

const FILES = ['test/a.test.js', 'test/b.test.js', 'test/c.test.js'];
const MAKERS = { green, red, skipped };
const state = fc.constantFrom('green', 'green', 'red', 'skipped', 'absent');
const rows = fc.array(fc.record({ file: fc.constantFrom(...FILES), before: state, now: state }), { maxLength: 8 });
const anchor = green('anchor', 'test/anchor.test.js');

/** Each row is a test that its file spells out. The files of `planned` are edited, with the plan's leave. */
function verdictOn(table, planned: string[] = [], order = (tests) => tests) {
  const side = (key: string) =>
    checkOf(order([anchor, ...table.flatMap((row, index) => MAKERS[row[key]]?.(`t${index}`, row.file) ?? [])]));
  const text = declaring(...table.map((_, index) => `t${index}`));
  const facts = factsOf({
    files: planned.map((path) => edited(path, text, text)),
    explained: planned,
    baseTexts: new Map(FILES.map((path) => [path, text])),
  });
  return judge({ base: [side('before')], change: [side('now')] }, facts);
}

const holds = (property) => fc.assert(property, { seed: 16, numRuns: 400 });

it('fails exactly a change with a newly red test, or with a green one gone from a file that the plan does not name', () => {
  holds(
    fc.property(rows, fc.subarray(FILES), (table, planned) => {
      const against = table.filter(({ file, before, now }) =>
        now === 'red' ? before !== 'red' : before === 'green' && now !== 'green' && !planned.includes(file),
      );
      const findings = verdictOn(table, planned);
      expect([failureOf(findings) !== undefined, summarise(findings)?.failed]).toEqual([
        against.length > 0,
        against.length,
      ]);
    }),
  );
});

it('passes any results against themselves, and names each red test', () => {
  holds(
    fc.property(rows, (table) => {
      const findings = verdictOn(table.map((row) => ({ ...row, now: row.before })));
      expect(failureOf(findings)).toBeUndefined();
      expect(summarise(findings)?.knownFailing).toHaveLength(table.filter(({ before }) => before === 'red').length);
    }),
  );
});

it('gives the same verdict beside a known failure, and in any order', () => {
  holds(
    fc.property(rows, fc.subarray(FILES), (table, planned) => {
      const more = [...table, { file: FILES[0], before: 'red', now: 'red' }];
      const failing = (findings) => summarise(findings)?.failing.sort();
      expect(failing(verdictOn(more, planned, (tests) => tests.reverse()))).toEqual(failing(verdictOn(table, planned)));
    }),
  );
});
