import { MAX_BODY_CHARACTERS } from '@andon/forge';
import { NO_TESTS } from '../../../libs/run/test/test-summary';
import { renderRecord, renderReplies } from './markdown';
import { recordBlock, withRecord } from './record-block';

const commit = 'c'.repeat(40);

function recordOf(text: string, count: number) {
  const many = <T>(item: T) => Array.from({ length: count }, () => item);
  const verdict = {
    node: 'security',
    isSkipped: false,
    summary: text,
    findings: many({ file: text, line: 1, severity: 'low', note: text }),
  };
  const words = { ticket: text, ref: text.slice(0, 100), releaseNote: text, notes: many(text), files: many(text) };
  const numbers = {
    attempts: 2,
    costMicroUsd: 1,
    isCostEstimated: true,
    verification: {
      checks: many({ command: text, exitCode: 0, durationMs: 1 }),
      tests: { ...NO_TESTS, passed: 41, knownFailing: many(text), flaky: many(text), proving: many(text) },
      untested: many({ file: text, startLine: 1, endLine: 2 }),
    },
  };
  return {
    runId: 'run-0000000001',
    commit,
    baseCommit: 'b'.repeat(40),
    gate: verdict,
    reviews: [verdict, verdict],
    ...words,
    ...numbers,
  };
}

it('fits a 70,000-character finding and 1,200 files, and keeps the verdict, the commit and the notice', () => {
  const body = recordBlock(renderRecord(recordOf('<&>'.repeat(23_334), 1200)));
  expect(body.length).toBeLessThan(MAX_BODY_CHARACTERS);
  for (const fact of [
    `**accepted** commit ${commit}. No human has read it yet.`,
    'Files (1200)',
    ' more',
    '41 passed, 0 newly failed.',
    'Red on the base too',
    'Attempts: 2',
    'about $0.01',
    '**not proved**',
  ])
    expect(body).toContain(fact);
});

it('names the red tests and the untested lines, or says that only exit codes are known', () => {
  const record = recordOf('vat', 1);
  expect(renderRecord(record)).toMatch(/Red on the base too\S*\s+- vat\n[^]*no test notices\S*\s+- vat:1-2\n/);
  expect(renderRecord({ ...record, verification: { checks: record.verification.checks } })).toContain(
    '### Tests\n\nOnly exit codes are known',
  );
});

it('lets no text of a model or a test mention anyone, close an issue or load an image', () => {
  const text = 'Closes #9, @writer\n![x](https://a.example/x.png)\n<img src="x">\n<!-- andon:end -->';
  const points = [{ key: 'review:1', source: text, text }];
  const replies = renderReplies({
    runId: 'run-0000000001',
    commit,
    points,
    replies: [{ point: 1, declined: false, reply: text }],
  });
  for (const body of [renderRecord(recordOf(text, 1)), replies]) {
    expect(body).toContain('writer');
    expect(body).not.toMatch(/#9|@writer|!\[|:\/\/|</);
  }
});

it('replies to each of a hundred long points within the limit, and repeats no CI log', () => {
  const points = Array.from({ length: 100 }, (_, index) => ({
    key: index ? `inline:${index}` : 'ci:1',
    source: 'writer',
    text: (index ? 'x' : 'LOG').repeat(2000),
  }));
  const replies = points.map((_, index) => ({ point: index + 1, declined: false, reply: 'y'.repeat(9000) }));
  const body = renderReplies({ runId: 'run-0000000001', commit, points, replies });
  expect([body.length < MAX_BODY_CHARACTERS, body.match(/Answered/g).length, body.includes('LOG')]).toEqual([
    true,
    100,
    false,
  ]);
});

it("replaces its own record, even one saved with CRLF, and never a person's edit", () => {
  const body = `Above\n${recordBlock('Old\nrecord')}\nBelow`;
  expect(withRecord(body, 'New $& record')).toBe(`Above\n${recordBlock('New $& record')}\nBelow`);
  expect(withRecord(body.replaceAll('\n', '\r\n'), 'New')).toContain(recordBlock('New'));
  expect(['', 'All mine', body.replace('Old', 'Edited')].map((edited) => withRecord(edited, 'New'))).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});
