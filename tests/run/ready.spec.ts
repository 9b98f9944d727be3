import {
  breakTotal,
  CART_FILES,
  call,
  createSite,
  git,
  judged,
  fixTotal,
  planned,
  shell,
  TICKET,
  triaged,
  write,
  wrote,
  type Site,
} from '@andon/testing';

let site: Site;
beforeAll(async () => void (site = await createSite()));
afterAll(() => site.close());

const promptOf = (role: Parameters<Site['model']['from']>[0], conversation = 1) =>
  site.model.from(role).find((request) => request.conversation === conversation)!.text;

it('takes a ticket to a reviewed branch, and records what each step cost', async () => {
  const repo = site.repo();
  const run = await site.run(repo, {}, '--ref', 'SHOP-7');

  expect(run).toMatchObject({
    status: 'ready',
    exitCode: 0,
    reason: null,
    attempts: 1,
    files: CART_FILES,
    pullRequest: null,
  });
  expect(run.steps.map((step) => `${step.node} ${step.outcome}`).join()).toBe(
    'prepare passed,prepare:checks passed,triage passed,plan passed,code passed,verify passed,security passed,ux skipped,gate passed,deliver passed',
  );
  expect(git(repo, 'rev-parse', run.branch!, `${run.branch}^`)).toBe(`${run.reviewedCommit}\n${run.baseCommit}`);
  expect(git(repo, 'log', '-1', '--format=%B', run.branch!)).toBe(`${TICKET}\n\nRefs: SHOP-7\nAndon-Run: ${run.id}`);

  const paid = run.steps.filter((step) => step.costUsd > 0 && step.tokens.input > 0 && step.model);
  expect(paid.map((step) => step.node)).toEqual(['triage', 'plan', 'code', 'security', 'gate']);
  expect(run.costUsd).toBeCloseTo(paid.reduce((sum, step) => sum + step.costUsd, 0));
  expect(new Set(site.model.requests.map((request) => request.runId))).toEqual(new Set([run.id]));
  for (const shown of [TICKET, 'Multiply each price', '+exports.total', '$ node --test', 'My verdict is approved']) {
    expect(promptOf('FOREMAN')).toContain(shown);
  }

  const events = await site.events(run.id);
  const guards = new Set(events.filter((event) => event.type === 'guard.passed').map((event) => event.data.guard));
  expect([...guards].sort().join()).toBe(
    'base_tests,citations,cost_budget,diff_size,empty_diff,links,lockfiles,protected_path,scope,secrets,step_budget,tool_rights,verify_changed,verify_commands',
  );
  expect(JSON.stringify(events)).not.toMatch(/two pens|My verdict/i);
});

it('sends failed checks, requested changes and a rejection back with the findings and the diff so far', async () => {
  const run = await site.run(site.repo(), {
    IMPLEMENT: [
      [...breakTotal(), wrote()],
      [...fixTotal(), wrote()],
      [...fixTotal('// two\n'), wrote()],
      [...fixTotal('// three\n'), wrote()],
    ],
    SECURITY: [[judged('changes_requested', 'A negative quantity gives a refund.')], [judged('approved')]],
    FOREMAN: [[judged('reject', 'The comment says nothing.')], [judged('accept')]],
  });

  expect(run).toMatchObject({ status: 'ready', attempts: 4 });
  expect(promptOf('IMPLEMENT', 2)).toMatch(/\+exports\.total.*quantity \+ 1.*7 !== 6/);
  expect(promptOf('IMPLEMENT', 3)).toContain('A negative quantity gives a refund.');
  expect(promptOf('IMPLEMENT', 4)).toMatch(/\+\/\/ two.*The comment says nothing\./);
  expect(site.model.from('SECURITY')).toHaveLength(3);
});

it('reviews a change to the interface from its diff, beside the security review, and the writer hears both at once', async () => {
  const run = await site.run(site.repo({ 'andon.yaml': 'setup: []\nverify: [node --test]\nui: { start: false }\n' }), {
    SPEC: [[planned([...CART_FILES, 'web/cart.html'])]],
    IMPLEMENT: [
      [...fixTotal(), write('web/cart.html', '<p>Total</p>\n'), wrote()],
      [write('web/cart.html', '<p>Your total</p>\n'), wrote()],
    ],
    SECURITY: [[judged('changes_requested', 'A refund is possible.')], [judged('approved')]],
    UX: [[judged('changes_requested', 'Whose total is it?')], [judged('approved')]],
  });

  expect(run).toMatchObject({ status: 'ready', attempts: 2 });
  expect(promptOf('IMPLEMENT', 2)).toMatch(/A refund is possible.*Whose total is it/s);
  expect(run.steps.findLast((step) => step.node === 'ux')).toMatchObject({
    outcome: 'passed',
    notes: [expect.stringContaining('no browser')],
  });
  expect(promptOf('UX')).toContain('+<p>Total</p>');
  expect(promptOf('FOREMAN')).toContain('no browser');
});

it('asks a person when triage disproves the ticket, and resumes with the answer', async () => {
  const asked = await site.run(site.repo(), {
    TRIAGE: [[triaged('premise_wrong', 'Quantities are counted upstream.')], [triaged()]],
  });
  expect(asked).toMatchObject({ status: 'needs_human', exitCode: 3, attempts: 0, reason: { code: 'premise_wrong' } });
  expect(asked.reason?.message).toMatch(/counted upstream.*src\/cart\.js:1.*andon answer run-/s);
  expect((await site.andon('retry', asked.id)).exitCode).toBe(2);

  expect(await site.resume('answer', asked.id, 'Upstream stopped doing that.')).toMatchObject({ status: 'ready' });
  expect(promptOf('TRIAGE', 2)).toMatch(/counted upstream.*Upstream stopped doing that\./);
  expect(promptOf('FOREMAN')).toContain('Upstream stopped doing that.');
});

it('keeps nothing that triage or a reviewer writes, so the reviewed commit is the verified one', async () => {
  const repo = site.repo();
  const run = await site.run(repo, {
    TRIAGE: [[shell('echo scratch > notes.txt && cat notes.txt'), triaged()]],
    SECURITY: [
      [
        write('src/cart.js', 'broken'),
        shell('echo broken > src/cart.js'),
        call('read_file', { path: 'src/cart.js' }),
        judged('approved'),
      ],
    ],
  });

  const events = await site.events(run.id);
  const commits = events
    .filter((event) => event.type === 'step.finished' && event.data.commit)
    .map((event) => event.data.commit);
  expect(commits).toEqual(Array(4).fill(run.reviewedCommit));
  expect(git(repo, 'diff', '--name-only', run.baseCommit, run.branch!).split('\n')).toEqual(CART_FILES);
  expect(git(repo, 'show', `${run.branch}:src/cart.js`)).toContain('item.quantity');

  const offered = (site.model.from('SECURITY')[0]!.body as { tools: { name: string }[] }).tools.map(
    (tool) => tool.name,
  );
  expect(offered.sort()).toEqual(['history', 'list_files', 'read_file', 'search']);
  expect(events.map((event) => event.data.examined)).toContainEqual({ tools: 4, calls: 3, refused: 2 });
});

it("gives agents only the base commit's named guidance, and stops when that is missing", async () => {
  const settings = 'setup: []\nverify: [node --test]\nguidance: { file: RULES.md, sections: [Money] }\n';
  await site.run(site.repo({ 'andon.yaml': settings, 'RULES.md': '# Money\nCount in cents.\n# Lunch\nAt noon.\n' }));
  expect(promptOf('IMPLEMENT')).toContain('Count in cents.');
  expect(promptOf('IMPLEMENT')).not.toContain('At noon.');

  const run = await site.run(site.repo({ 'andon.yaml': settings, 'RULES.md': '# Lunch\n' }));
  expect([run.reason?.code, site.model.requests.length]).toEqual(['environment_fault', 0]);
  expect(run.reason?.message).toContain('no heading "Money"');
});

it("shows cache reads and writes in a step's cost", async () => {
  const usage = {
    input_tokens: 10,
    output_tokens: 20,
    cache_read_input_tokens: 3000,
    cache_creation_input_tokens: 400,
  };
  const run = await site.run(site.repo(), { TRIAGE: [[{ ...triaged('premise_wrong'), usage }]] });
  expect((await site.andon('show', run.id)).stdout).toContain(
    'Tokens: 10 in, 3000 read from the cache, 400 written to it, 20 out',
  );
});
