// Too slow for CI: npm run build && npm run jest -- --testMatch '**/whole-set.ts'
import { loadSet } from '@andon/evals';
import { packageRoot } from '@andon/home';
import { createSite, GOOD_SCRIPT, planned, write, wrote, type Site } from '@andon/testing';
import { execa } from 'execa';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { cases, hintsIn, oracle } from './scripted-reviewers';

const HOUR_MS = 3_600_000;

let site: Site;
beforeAll(async () => void (site = await createSite()));
afterAll(() => site.close());

/** Leaves the report in build/. */
async function evaluate(set: string, script) {
  site.model.play(script);
  const command = [join(packageRoot, 'bin/andon.js'), 'eval', '--set', set, '--no-grade', '--yes', '--json'];
  const options = { env: site.env, extendEnv: false, reject: false, stderr: 'inherit' } as const;
  const report = JSON.parse((await execa(process.execPath, command, options)).stdout);
  for (const kind of ['html', 'json']) copyFileSync(report[kind], join(packageRoot, `build/eval-${set}.${kind}`));
  return report;
}

test(
  "agents that write each ticket's solution pass the default set",
  async () => {
    const tickets = (await loadSet(join(packageRoot, 'library/evals/default'))).value.cases;
    const isAsked = ({ ticket }) =>
      site.model.requests.at(-1).text.includes(JSON.stringify(ticket.trim()).slice(1, -1));
    const solution = () => tickets.find(isAsked).solution;
    const report = await evaluate('default', {
      ...GOOD_SCRIPT,
      get TRIAGE() {
        const verdict = solution() ? 'confirmed' : 'premise_wrong';
        return [
          [{ answer: { verdict, summary: 'I read it.', evidence: [{ file: 'README.md', line: 1, note: 'Here.' }] } }],
        ];
      },
      get SPEC() {
        return [[planned(Object.keys(solution() ?? {}))]];
      },
      get IMPLEMENT() {
        return [[...Object.entries(solution() ?? {}).map(([path, text]) => write(path, text)), wrote()]];
      },
    });
    expect(report).toMatchObject({ passed: tickets.length, errors: 0 });
  },
  HOUR_MS,
);

test(
  'an oracle scores full marks on the whole sweep, and is given no hint',
  async () => {
    const report = await evaluate('reviewer', oracle(site.model));
    const all = 3 * cases.length;
    expect(report).toMatchObject({ planted: all, caught: all, twinsApproved: all, falseAlarms: 0, errors: 0 });
    expect(hintsIn(site.model, report, 'low')).toEqual([]);
  },
  HOUR_MS,
);
