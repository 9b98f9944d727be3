import { statementOf, verifyExport } from '@andon/audit';
import { packageRoot } from '@andon/home';
import { parseWorkflow } from '@andon/workflow';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { chained, eventsOfRun, exportOf, KEY } from '../../libs/audit/test/signed-export';
import { changeNumber, DrivenRun, hash, settingsWith, sha } from '../../libs/run/test/driven-run';

// The real decider writes each log, and the verifier must accept it, and refuse it with any one judgement spoilt.

const RUN = 'run-aaaaaaaaaa';
const FOLDER = join(packageRoot, 'library/workflows');
const WORKFLOWS = readdirSync(FOLDER).map((name) => [name, readFileSync(join(FOLDER, name), 'utf8')]);
const target = { forge: 'github', apiUrl: 'https://forge.example', name: 'acme/shop', url: '/shop' } as const;
const pullRequest = { number: 1, url: 'https://forge.example/1' };
const repair = { of: 'run-bbbbbbbbbb', ordinal: 1, pullRequest, brief: hash(1) };
const NOTHING_INHERITED = { pointKeys: [], plans: [], explained: [], consents: [] };

function begin(name: string, text: string) {
  const { value: graph } = parseWorkflow({ name, text });
  return new DrivenRun(settingsWith(), graph, undefined, {
    target,
    ...(graph.startsFrom && { given: changeNumber(900) }),
    ...(name === 'repair.md' && { repair: { ...repair, ...NOTHING_INHERITED } }),
  }).passTo('deliver');
}

function merge(driven: DrivenRun, change: object) {
  const source = { ...driven.run.source, baseCommit: sha('e') };
  driven.finish({
    outcome: 'merged',
    commit: undefined,
    merge: { source, change: { ...changeNumber(901), ...change } },
  });
  return driven.passTo('deliver');
}

const verify = (events: ReturnType<typeof eventsOfRun>) =>
  verifyExport(Readable.from(exportOf(chained(events), { span: 250 }).map((line) => JSON.stringify(line))), {
    key: KEY.public,
  });

async function expectProved(driven: DrivenRun, baseCommit: string) {
  driven.finish({ pullRequest });
  const { reviewedCommit: commit, steps, status } = driven.run;
  const events = eventsOfRun(RUN, driven);
  expect([status, await verify(events)]).toMatchObject(['delivered', { ok: true, readyCommits: 1 }]);
  expect(statementOf(chained(events.slice(0, -1)))).toMatchObject({ content: { predicate: { commit, baseCommit } } });

  const judgements = steps.filter(
    (step) => step.commit === commit && step.node !== 'prepare' && /verifier|reviewer|gate/.test(step.service),
  );
  expect(judgements.length).toBeGreaterThanOrEqual(3);
  for (const { step, node } of judgements) {
    const spoilt = events.map((event) =>
      /^step\.(finished|skipped)$/.test(event.type) && event.data.step === step
        ? { ...event, data: { ...event.data, commit: sha('f') } }
        : event,
    );
    expect([node, await verify(spoilt)]).toMatchObject([node, { code: 'not_ready' }]);
  }
}

it('finds the built-in workflows', () => {
  expect(WORKFLOWS.map(([name]) => name)).toEqual(expect.arrayContaining(['standard.md', 'repair.md', 'review.md']));
});

describe.each(WORKFLOWS)('a delivered run of %s', (name, text) => {
  it('is proved', () => expectProved(begin(name, text), sha('b')));

  it('is proved on the merge with a base that moved', () =>
    expectProved(merge(begin(name, text), { files: ['web/a.css'] }), sha('e')));

  // That workflow has no writer, so a conflict goes to a person.
  if (name !== 'review.md') {
    it('is proved on the commit that settled a conflict', () =>
      expectProved(merge(begin(name, text), { conflicts: ['src/a.js'] }), sha('e')));
  }
});

it('accepts a review that an earlier release skipped because it misread a glob, and no other', async () => {
  const { value: graph } = parseWorkflow({ name: 'a.md', text: readFileSync(join(FOLDER, 'standard.md'), 'utf8') });
  const driven = new DrivenRun(settingsWith({}, { ui: { paths: ['SKIPPED'] } }), graph).passTo('deliver');
  const naming = (glob: string) =>
    JSON.parse(JSON.stringify(eventsOfRun(RUN, driven)).replace('"SKIPPED"', JSON.stringify(glob)));
  expect(await verify(naming('src/**, web/**'))).toMatchObject({ ok: true });
  expect(await verify(naming('src/**'))).toMatchObject({ code: 'not_ready' });
});
