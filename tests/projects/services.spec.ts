import { createSite, fixTotal, shell, type Site, wrote } from '@andon/testing';
import { POSTGRES_MOUNTS, SQL_CLIENT } from '../../libs/sandbox/test/postgres';

let site: Site;
beforeAll(async () => void (site = await createSite({ sandbox: { mounts: POSTGRES_MOUNTS } })));
afterAll(() => site.close());

const settings = (start: string) =>
  JSON.stringify({
    setup: [],
    verify: ['node --test'],
    env: { PGDATA: '/tmp/pg' },
    services: [{ start, ready: "node sql.js 'select 1'" }],
  });

const DATABASE_TEST = `const assert = require('node:assert');
const { execSync } = require('node:child_process');
const { total } = require('../src/cart');

require('node:test').test('adds a stored item', () => {
  const row = execSync("node sql.js 'select row_to_json(item) from (select 3 as price, 1 as quantity) item'");
  assert.strictEqual(total([JSON.parse(row)]), 3);
});
`;

it("runs a project's PostgreSQL for its checks and for each command of an agent", async () => {
  const repo = site.repo({
    'andon.yaml': settings('initdb --no-sync && postgres -F'),
    'sql.js': SQL_CLIENT,
    'test/stored.test.js': DATABASE_TEST,
  });
  const ask = (word: string) => shell(`node sql.js "select upper('${word} answer')"`);
  const run = await site.run(repo, { IMPLEMENT: [[ask('first'), ...fixTotal(), ask('second'), wrote()]] });

  expect(run).toMatchObject({ status: 'ready', attempts: 1 });
  expect(site.model.from('IMPLEMENT').at(-1)!.text).toMatch(/FIRST ANSWER.*SECOND ANSWER/s);
}, 300_000);

it('never calls a change ready when a service does not start, and shows its log', async () => {
  const run = await site.run(site.repo({ 'andon.yaml': settings('postgres -D /tmp/nowhere') }));

  expect(run).toMatchObject({ status: 'needs_human', reason: { code: 'base_fails' } });
  expect((await site.andon('show', run.id)).stdout).toMatch(/service 1 of andon\.yaml.*could not access directory/s);
}, 300_000);
