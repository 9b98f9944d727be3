// npm run bench:audit [EVENTS]
import { packageRoot } from '@andon/home';
import type { Site } from '@andon/testing';
import { execa } from 'execa';
import { closeSync, openSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describeMachine, wholeNumber, withScratch } from '../../fleet/harness';
import { FILES, TICKET } from '../../fleet/one-line-change';
import { allReady, startService } from '../../fleet/processes';
import { instantSite, withDatabaseOf } from '../instant-site';
import { peakMb } from '../memory';
import { fillLog } from './fill-log';

const EVENTS = wholeNumber('EVENTS', process.argv[2] ?? 1_000_000);
const MAX_MB = 300;
/** Each gets a process of its own, so that its memory is its own. */
const SERVICES = ['api', 'signer'];

/** Runs `andon audit`, with its output in `file`. */
async function measure(site: Site, file: string, ...args: string[]): Promise<{ mb: number; text: string }> {
  const stdout = openSync(join(site.root, file), 'w');
  const options = { cwd: site.root, env: site.env, extendEnv: false, stdout: stdout as 1, stderr: 'inherit' } as const;
  const command = execa(process.execPath, [join(packageRoot, 'bin/andon.js'), 'audit', ...args], options);
  let mb = NaN;
  const watch = setInterval(() => (mb = peakMb(command) || mb), 20);
  const { durationMs } = await command.finally(() => (clearInterval(watch), closeSync(stdout)));
  return { mb, text: `${(durationMs / 1000).toFixed(1)} s, at most ${mb.toFixed(0)} MB` };
}

await withScratch(async (scratch) => {
  const site = await instantSite(scratch);
  const run = await site.json('run', TICKET, '--repo', site.repo(FILES));
  await site.json('down');
  await site.json('up', '--detach', '--without', ...SERVICES);
  await withDatabaseOf(site, (database) => fillLog(database, run.id, EVENTS));
  const services = SERVICES.map((name) => scratch.use(startService(name, site.env)));
  await allReady(services);

  await measure(site, 'key', 'key');
  const idleMb = services.map(({ child }) => peakMb(child));
  const exported = await measure(site, 'export', 'export');
  const busyMb = services.map(({ child }) => peakMb(child));
  const verified = await measure(site, 'verdict', 'verify', 'export', '--key', 'key', '--json');
  const queried = await measure(site, 'table', 'query', '--commit', String(run.reviewedCommit));
  const checked = await measure(site, 'check', 'check', String(run.reviewedCommit), '--key', 'key');
  const verdict = JSON.parse(readFileSync(join(site.root, 'verdict'), 'utf8')) as Record<string, number>;

  const holds = Number(verdict.events) >= EVENTS && [exported.mb, verified.mb, ...busyMb].every((mb) => mb <= MAX_MB);
  const list = (sizes: number[]): string => sizes.map((mb) => mb.toFixed(0)).join(' and ');
  console.log(`${describeMachine()}
${verdict.events} events, ${verdict.runs} runs, ${verdict.readyCommits} ready; the export has ${(statSync(join(site.root, 'export')).size / 1e6).toFixed(0)} MB
export, signing the whole log first  ${exported.text}
the API and the signer meanwhile     at most ${list(busyMb)} MB (${list(idleMb)} MB once started)
verify                               ${verified.text}
query --commit                       ${queried.text}
check                                ${checked.text}

${holds ? 'Within' : 'Over'} ${MAX_MB} MB.`);
  if (!holds) process.exitCode = 1;
});
