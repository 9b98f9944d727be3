import { createSite, eventually, judged, TICKET, type Site } from '@andon/testing';

let site: Site;
beforeAll(async () => void (site = await createSite()));
afterAll(() => site.close());

it('hands a review without a valid verdict to a person, and no model overrules it', async () => {
  const run = await site.run(site.repo(), { SECURITY: [[{ text: 'Approved!' }]] });
  expect(run).toMatchObject({
    status: 'needs_human',
    exitCode: 3,
    reviewedCommit: null,
    reason: { code: 'reviewer_unreachable' },
  });
  expect(site.model.from('FOREMAN')).toEqual([]);
});

it('sends a run whose gate gives no verdict to a person, and a retry asks only the gate again', async () => {
  const run = await site.run(site.repo(), { FOREMAN: [[{ status: 400 }], [judged('accept')]] });
  expect(run.reason?.code).toBe('gate_unreachable');

  expect(await site.resume('retry', run.id)).toMatchObject({ status: 'ready', attempts: 1 });
  expect([site.model.from('SECURITY').length, site.model.from('FOREMAN').length]).toEqual([1, 2]);
});

it("pauses every run at a provider's limit, spends no attempt, and resumes after the reset", async () => {
  const repo = site.repo();
  site.play({ TRIAGE: [[{ status: 429, headers: { 'retry-after': '15' } }]] });
  const started = [await site.json('run', TICKET, '--repo', repo, '--detach')];
  const paused = (id: string) => eventually(async () => (await site.json('show', id)).status === 'paused');
  await paused(started[0]!.id);

  site.play();
  started.push(...(await Promise.all([1, 2].map(() => site.json('run', TICKET, '--repo', repo, '--detach')))));
  for (const { id } of started) {
    const run = await site.json('wait', id);
    expect([run.status, Math.max(...run.steps.map((step) => step.attempt))]).toEqual(['ready', 1]);
    expect((await site.events(id)).map((event) => event.type)).toEqual(
      expect.arrayContaining(['run.paused', 'run.resumed']),
    );
  }
});

it('cancels a step in flight, and charges the call that was cut off', async () => {
  site.play({ TRIAGE: [[{ hang: true }]] });
  const { id } = await site.json('run', TICKET, '--repo', site.repo(), '--detach');
  await eventually(() => site.model.requests.length > 0);
  await site.json('cancel', id);

  const run = await site.json('wait', id);
  expect(run).toMatchObject({ status: 'cancelled', exitCode: 4, costEstimated: true });
  expect(run.costUsd).toBeGreaterThan(0);
});
