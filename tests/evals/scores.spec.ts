import { createSite, eventually, type Site } from '@andon/testing';
import { isSampled } from '@andon/scores';

let site: Site;
let run;
let ask;

const BUILT = 'built-what-was-asked';
const graded = (label: string, more = {}) => ({ answer: { reasoning: `It is ${label}.`, label }, ...more });
const play = (...turns) => site.play({ CUSTOM: turns.map((turn) => [turn]) });
const summary = async () => (await ask('scores')).scorers.find(({ name }) => name === BUILT);

async function connect() {
  const { url, token } = await site.json<any>('status');
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  ask = async (path, body?) =>
    (await fetch(`${url}/api/${path}`, { method: body ? 'POST' : 'GET', headers, body: JSON.stringify(body) })).json();
}

beforeAll(async () => {
  site = await createSite();
  run = await site.run(site.repo());
  await connect();
});
afterAll(() => site.close());

test('the sample is the share that was asked for', () => {
  const ids = Array.from({ length: 2000 }, (_, index) => `run-${index}`);
  const share = (percent) => ids.filter((id) => isSampled(id, BUILT, percent)).length / 20;
  expect([share(0), Math.round(share(25) / 5) * 5, share(100)]).toEqual([0, 25, 100]);
});

test('nothing is graded by default, and nothing graded is no pass rate', async () => {
  expect(await summary()).toMatchObject({ samplingRate: 0, graded: 0, passRate: null, meanScore: null });
  expect(site.model.from('CUSTOM')).toEqual([]);
});

test.each([
  ['an outage', { status: 400 }],
  ['a label that the rubric lacks', graded('superb')],
])('%s is an error and no grade', async (_, turn) => {
  play(turn);
  expect((await ask('scores', { run: run.id, scorer: BUILT })).scores).toMatchObject([
    { state: 'error', score: null, passed: null },
  ]);
  expect(await summary()).toMatchObject({ graded: 0, errors: 1, passRate: null });
});

test('a grade that its allowance cannot cover calls no model', async () => {
  play(graded('as_asked'));
  expect(await ask('scores', { run: run.id, scorer: BUILT, maxCostUsd: 0.0001 })).toMatchObject({
    spentUsd: 0,
    scores: [{ state: 'error' }],
  });
  expect(site.model.requests).toEqual([]);
});

test('the worst score leaves the run, its log and its budget as they were, and is paid for once', async () => {
  const record = async () => [
    await ask(`runs/${run.id}`),
    (await ask(`events?run=${run.id}`)).events,
    (await ask('evals/budget')).dayLeftUsd,
  ];
  const before = await record();
  play(graded('not_what_was_asked', { delayMs: 200 }));
  const grade = () => ask('scores', { run: run.id, scorer: BUILT });
  await Promise.all([grade(), grade(), grade()]);

  expect(await grade()).toMatchObject({
    spentUsd: 0,
    scores: [{ label: 'not_what_was_asked', score: 0, passed: false }],
  });
  expect(site.model.requests).toHaveLength(1);
  expect(site.model.requests[0].text).toMatch(
    /Hold the diff against the ticket[^]*ignores quantities[^]*item\.price \* item\.quantity/,
  );
  expect(await record()).toEqual(before);
  expect(before[0]).toMatchObject({ status: 'ready' });

  const { costUsd, ...rest } = await summary();
  expect(rest).toMatchObject({ graded: 1, passed: 0, errors: 0, meanScore: 0 });
  expect(costUsd).toBeGreaterThan(0);
  expect((await ask('evals/budget')).scoring.dayLeftUsd).toBeCloseTo(5 - costUsd, 6);
});

test("the day's budget is checked before a model is called", async () => {
  site.configure({ scoring: { dayCostUsd: 0.5 } });
  play(graded('actionable'));
  const { scores } = await ask('scores', { run: run.id, scorer: 'actionable-findings' });
  expect(scores).toMatchObject([{ state: 'error', explanation: expect.stringContaining('scoring.dayCostUsd') }]);
  expect(site.model.requests).toEqual([]);
});

test('once a rate is set, finished runs are graded unasked and shown as model-graded', async () => {
  play(graded('actionable'));
  site.configure({ scoring: { samplingRate: 100 } });
  await connect();
  await eventually(async () => (await ask('scores')).scores.some(({ label }) => label === 'actionable'), 90_000);

  const { stdout, exitCode } = await site.andon('scores', '--grade');
  expect(stdout).toMatch(
    /^Model-graded[^]*actionable-findings +100% +1 +100% \(5% to 100%\)[^]*built-what-was-asked +100% +1 +0%/,
  );
  expect([exitCode, site.model.requests.length]).toEqual([0, 1]);
});
