import { readNamedReport } from './named-report';
import { MESSAGE_CHARACTERS, MOST_TESTS, ReportBuilder } from './report-builder';
import type { TestReport } from './test-report';

async function read(...chunks: string[]): Promise<TestReport> {
  const builder = new ReportBuilder();
  await builder.reading({ name: 'out', runner: 'report' }, () =>
    readNamedReport({ path: 'out', chunks: () => chunks }, builder, { root: '/workspace', cwd: 'shop' }),
  );
  return builder.report!;
}
const listed = ({ tests }: TestReport): string[] => tests.map(({ status, id }) => `${status} ${id}`);

const JUNIT = `<?xml version="1.0"?>
<testsuites><testsuite name="Cart">
  <testcase classname="Cart" name="adds &amp; counts" file="./spec/cart.rb"/>
  <testcase classname="Cart" name="totals"><failure message="wrong total"><![CDATA[at <cart>]]></failure></testcase>
  <testcase name="crashes"><error>no memory</error></testcase>
  <testcase name="later"><skipped/></testcase>
  <testcase name="off" status="notrun"/>
</testsuite></testsuites>`;
const TAP = `TAP version 14
# Subtest: cart
    ok 1 - adds
    not ok 2 - totals
      ---
      message: wrong total
      ...
    1..2
not ok 1 - cart
ok 2 - later # SKIP not yet
not ok 3 - known # TODO
1..3
`;

it.each([
  ['nothing', '', 'is neither JUnit XML nor TAP'],
  ['JSON', '{"passed": 3}', 'is neither JUnit XML nor TAP'],
  ['other XML', '<coverage/>', 'is XML, but not a JUnit report'],
  ['XML that is cut off', '<testsuite><testcase name="adds">', 'ends before its XML does'],
  ['XML that nests without end', '<testsuite>'.repeat(1000), 'nests more than 100'],
  ['TAP that bails out', '1..1\nBail out! no database\n', 'no database'],
])('passes no test of %s', async (_, text, message) => {
  const broken = [{ name: 'out', runner: 'report', message: expect.stringContaining(message) }];
  expect(await read(text)).toEqual({ tests: [], broken, isPartial: true });
});

it('reads JUnit XML', async () => {
  const report = await read(JUNIT);
  expect(listed(report)).toEqual([
    'passed shop/spec/cart.rb::Cart > adds & counts',
    'failed Cart > totals',
    'failed Cart > crashes',
    'skipped Cart > later',
    'skipped Cart > off',
  ]);
  expect(report.tests[1]?.message).toBe('wrong total\nat <cart>');
});

it('reads TAP, where a group of subtests is no test of its own', async () => {
  const report = await read(TAP);
  expect(listed(report)).toEqual(['passed cart > adds', 'failed cart > totals', 'skipped later', 'skipped known']);
  expect([report.tests[1]?.message, report.broken]).toEqual(['message: wrong total', []]);
});

it.each([JUNIT, TAP])('reads the same with CRLF, wherever the chunks end', async (text) => {
  const [clean, split] = [await read(text), await read(...text.replaceAll('\n', '\r\n'))];
  expect(split).toEqual(clean);
});

it.each(['1..2\nok 1 - adds\n', 'ok 1 - adds\n'])('knows that TAP ended before its plan was met', async (text) => {
  expect(await read(text)).toMatchObject({ tests: [{ name: 'adds' }], broken: [{ name: 'out' }], isPartial: true });
});

it('expands no entity that the file defines', async () => {
  const doctype = '<!DOCTYPE testsuite [<!ENTITY more "many words">]>';
  expect(listed(await read(`${doctype}<testsuite><testcase name="&more;"/></testsuite>`))).toEqual(['passed &more;']);
});

it('bounds a message, and the number of tests', async () => {
  const failure = `<testcase name="long"><failure>${'x'.repeat(1e6)}</failure></testcase>`;
  const { tests, broken } = await read('<testsuite>', failure, '<testcase name="a"/>'.repeat(MOST_TESTS));
  expect([tests[0]?.message?.length, tests.length]).toEqual([MESSAGE_CHARACTERS, MOST_TESTS]);
  expect(broken[0]?.message).toContain(`at most ${MOST_TESTS} tests`);
});
