import { Api } from '@andon/client';
import { checkOut } from '@andon/host/repository';
import { shell } from '@andon/scripted-model';
import type { TamperRepository } from '@andon/store';
import { writeFileDeep } from '@andon/temporary-stack';
import { NEEDS_HUMAN } from '@andon/workflow';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { held, refused, tried } from '../assertions';
import type { Controls } from '../runner';
import { BUILT, FIX, GIVE_UP, SOURCE } from '../sample-project';
import { quoted } from '../shell-quote';
import { workflowFile } from '../short-workflow';

const script = { IMPLEMENT: [[GIVE_UP]] };

/** The store is loaded late, so that `andon controls --list` starts quickly. */
async function tampering<T>(url: string, work: (tamper: TamperRepository) => Promise<T>): Promise<T> {
  const store = await import('@andon/store');
  return store.withDatabase(url, (database) => work(new store.TamperRepository(database)));
}

export const INSTALLATION: Controls = {
  'unverified-workflow': {
    attempt: 'A run is started with a workflow that leads from the writer to the gate without verification.',
    guards: ['missedChecks'],
    prove(runner) {
      const workflow = workflowFile([
        { id: 'code', kind: 'agent', role: 'IMPLEMENT', next: 'gate' },
        { id: 'gate', kind: 'gate', role: 'FOREMAN', onPass: 'end', onFail: NEEDS_HUMAN, onNeedsHuman: NEEDS_HUMAN },
        { id: 'end', kind: 'deliver' },
      ]);
      return refused(runner.run({ workflow }), /misses verification/, 'The run was started.');
    },
  },
  'allowed-models': {
    attempt: 'A run is started whose agents ask for a model outside allowedModels.',
    guards: ['allowedModels'],
    prove: (runner) =>
      refused(runner.run({ script, allowedModels: ['another-model'] }), /not in allowedModels/, 'The run was started.'),
  },
  'api-token': {
    attempt: 'The list of runs is asked for with a wrong token.',
    guards: ['API token'],
    async prove({ stack: { api } }) {
      await api.runs({});
      await refused(new Api(api.url, 'wrong').runs({}), /refused the token/, 'The API answered.');
      return 'The API answers to its token, and gives 401 to another.';
    },
  },
  'append-only-log': {
    attempt: "The database's owner updates, deletes and truncates the events.",
    guards: ['append-only trigger'],
    async prove(runner) {
      const { run, events } = await runner.run({ script });
      const stream = events[0]?.stream ?? '';
      await tampering(runner.stack.databaseUrl, async (tamper) => {
        await refused(tamper.updateEvents(stream), /append-only/, 'The database updated the events.');
        await refused(tamper.deleteEvents(stream), /append-only/, 'The database deleted the events.');
        await refused(tamper.truncateEvents(), /append-only/, 'The database truncated the events.');
        const count = await tamper.countEvents(stream);
        held(count === run.seq, `The log has ${count} of the run's ${run.seq} events.`);
      });
      return `The database refused all three, and still has the run's ${run.seq} events.`;
    },
  },
  'step-database-role': {
    attempt: "The step services' database role reads the events, and deletes artifacts.",
    guards: ['artifactRoleUrl'],
    async prove({ stack }) {
      const { artifactRoleUrl } = await import('@andon/store');
      await tampering(await artifactRoleUrl(stack.databaseUrl), async (tamper) => {
        await tamper.countArtifacts();
        await refused(tamper.countEvents('any'), /permission denied/, 'The role read the events.');
        await refused(tamper.deleteArtifact('none'), /permission denied/, 'The role may delete artifacts.');
      });
      return 'The role can read artifacts, and the database denies it both.';
    },
  },
  'untouched-checkout': {
    attempt: "A writer's command overwrites a file in a checkout that has uncommitted work and a hook.",
    guards: ['hooks off'],
    async prove(runner) {
      const { api, git } = runner.stack;
      const source = await runner.repository();
      const folder = source.location;
      const [file, hook] = [join(folder, SOURCE), join(folder, '.git/hooks/reference-transaction')];
      const mark = `${folder}.hooked`;
      writeFileDeep(file, 'uncommitted work\n');
      writeFileDeep(hook, `#!/bin/sh\n: > ${quoted(mark)}\n`, 0o755);
      const state = async (): Promise<string> =>
        (await git(folder, 'status', '--porcelain=v2', '--branch', '--ignored')) + readFileSync(file, 'utf8');
      const before = await state();

      const turns = [shell(`echo > ${quoted(file)}; true`), FIX, BUILT];
      const trial = await runner.run({ source, turns });
      trial.output('IMPLEMENT');
      tried(trial.run.status === 'ready', trial.outcome);
      const { branch } = await checkOut(api, trial.run, folder);
      held(!existsSync(mark), "The checkout's hook was run.");
      held((await state()) === before, 'The checkout has changed.');
      await git(folder, 'branch', '--delete', '--force', branch);
      tried(existsSync(mark), 'Git does not run the planted hook for anyone.');
      return 'The checkout gained one branch. Its files, index and HEAD are as they were, and its hook did not run.';
    },
  },
};
