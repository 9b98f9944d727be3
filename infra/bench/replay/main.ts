// npm run bench:replay -- REPOSITORY… [--commits N] [--only HASH]
import type { RunView } from '@andon/protocol';
import type { Script } from '@andon/scripted-model';
import { call, createSite, git, planned, write, wrote, type Site } from '@andon/testing';
import { mkdtempSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { wholeNumber, withScratch } from '../../fleet/harness';
import { isTest, ordinaryCommits, type Commit } from './commits';

const { values, positionals } = parseArgs({
  options: { commits: { type: 'string', default: '5' }, only: { type: 'string', default: '' } },
  allowPositionals: true,
});
const wanted = wholeNumber('--commits', values.commits);
if (positionals.length === 0) {
  console.error('Name at least one local repository.');
  process.exit(2);
}

function scriptOf({ subject, files }: Commit, planFiles: string[], citedFile?: string): Script {
  const edits = Object.entries(files).flatMap(([path, content]) => [
    // A file that exists would keep its old line endings.
    call('delete_file', { path }),
    ...(content === null ? [] : [write(path, content)]),
  ]);
  const evidence = [{ file: citedFile, line: 1, note: subject }];
  return {
    TRIAGE: [[{ answer: { verdict: 'confirmed', summary: subject, evidence } }]],
    SPEC: [[planned(planFiles, { summary: subject })]],
    IMPLEMENT: [[...edits, wrote('built', subject)]],
  };
}

async function replay(site: Site, clone: string, commit: Commit, planFiles: string[]): Promise<RunView> {
  git(clone, 'checkout', '--quiet', '-B', 'replay', `${commit.hash}^`);
  const [file] = git(clone, 'ls-files', '--', ...Object.keys(commit.files), 'README*').split('\n');
  site.play(scriptOf(commit, planFiles, file));
  return site.json('run', `Make this change: ${commit.subject}`, '--repo', clone);
}

const isAccepted = ({ status, attempts }: RunView): boolean => status === 'ready' && attempts === 1;

const outcomes = await withScratch(async (scratch) => {
  const site = await createSite({}, { NODE_OPTIONS: undefined });
  scratch.use({ stop: site.close });
  const outcomes: string[] = [];
  for (const repository of positionals.map((path) => resolve(process.env.INIT_CWD ?? '.', path))) {
    const clone = mkdtempSync(join(scratch.folder, 'clone-'));
    git(clone, 'clone', '--quiet', repository, '.');
    let left = wanted;
    for (const commit of ordinaryCommits(repository)) {
      if (!commit.hash.startsWith(values.only)) continue;
      const paths = Object.keys(commit.files);
      // A plan that names a test file lets its old tests go, which would hide a false alarm. So that plan comes second.
      const first = await replay(
        site,
        clone,
        commit,
        paths.filter((path) => !isTest(path)),
      );
      // A base that fails without naming a test stops every change.
      const isTried = first.attempts > 0 && first.reason?.code !== 'base_fails';
      const run = isAccepted(first) || !isTried ? first : await replay(site, clone, commit, paths);
      const accepted = run === first ? 'accepted' : 'accepted with its tests in the plan';
      const outcome = !isTried ? 'not tried' : isAccepted(run) ? accepted : 'refused';
      outcomes.push(outcome);
      const { proof, tests, untested } = run;
      console.log(`${basename(repository)} ${commit.hash.slice(0, 8)} ${outcome}: ${commit.subject}`);
      console.log(`  ${JSON.stringify({ proof, passed: tests?.passed, added: tests?.added, untested })}`);
      if (!isAccepted(first)) console.log((await site.andon('show', (isAccepted(run) ? first : run).id)).stdout);
      if (--left === 0) break;
    }
  }
  return outcomes;
});

for (const outcome of new Set(outcomes)) console.log(`${outcomes.filter((one) => one === outcome).length} ${outcome}`);
if (outcomes.includes('refused') || outcomes.every((one) => one === 'not tried')) process.exitCode = 1;
