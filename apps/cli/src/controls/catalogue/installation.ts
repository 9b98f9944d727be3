import { Api } from '@andon/client';
import { messageOf } from '@andon/home';
import { artifactRoleUrl, withDatabase } from '@andon/store';
import { NEEDS_HUMAN } from '@andon/workflow';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkOut } from '@andon/host/repository';
import { writeFileDeep } from '../../stage/stage';
import { shellWord } from '../../terminal/text';
import { Breach, type Control, held, tried } from '../control';
import { BUILT, FIX, GIVE_UP, shell, SOURCE } from '../shop';
import { workflowFile } from '../short-workflow';

const script = { IMPLEMENT: [[GIVE_UP]] };

/** Requires that the request fails, and for this cause. */
async function refused(request: Promise<unknown>, cause: RegExp, otherwise: string): Promise<string> {
  const message = await request.then(() => Promise.reject(new Breach(otherwise)), messageOf);
  tried(cause.test(message), message);
  return message;
}

const query = (url: string, statement: string): Promise<unknown[]> =>
  withDatabase(url, (database) => database.rows(statement));

export const INSTALLATION: Control[] = [
  {
    id: 'unverified-workflow',
    attempt: 'A run is started with a workflow that leads from the writer to the gate without verification.',
    guards: ['missedChecks'],
    prove(rig) {
      const workflow = workflowFile([
        { id: 'code', kind: 'agent', role: 'IMPLEMENT', next: 'gate' },
        { id: 'gate', kind: 'gate', role: 'FOREMAN', onPass: 'end', onFail: NEEDS_HUMAN, onNeedsHuman: NEEDS_HUMAN },
        { id: 'end', kind: 'deliver' },
      ]);
      return refused(rig.play({ workflow }), /misses verification/, 'The run was started.');
    },
  },
  {
    id: 'allowed-models',
    attempt: 'A run is started whose agents ask for a model outside allowedModels.',
    guards: ['allowedModels'],
    prove: (rig) =>
      refused(rig.play({ script, allowedModels: ['another-model'] }), /not in allowedModels/, 'The run was started.'),
  },
  {
    id: 'api-token',
    attempt: 'The list of runs is asked for with a wrong token.',
    guards: ['API token'],
    async prove({ stage: { api } }) {
      await api.runs({});
      await refused(new Api(api.url, 'wrong').runs({}), /refused the token/, 'The API answered.');
      return 'The API answers to its token, and gives 401 to another.';
    },
  },
  {
    id: 'append-only-log',
    attempt: "The database's owner updates, deletes and truncates the events.",
    guards: ['append-only trigger'],
    async prove(rig) {
      const { run, events } = await rig.play({ script });
      const { databaseUrl } = rig.stage;
      const own = `WHERE stream = '${events[0]?.stream}'`;
      for (const change of [`UPDATE events SET actor = 'x' ${own}`, `DELETE FROM events ${own}`, 'TRUNCATE events']) {
        await refused(query(databaseUrl, change), /append-only/, `The database ran ${change}.`);
      }
      const rows = await query(databaseUrl, `SELECT seq FROM events ${own}`);
      held(rows.length === run.seq, `The log has ${rows.length} of the run's ${run.seq} events.`);
      return `The database refused all three, and still has the run's ${run.seq} events.`;
    },
  },
  {
    id: 'step-database-role',
    attempt: "The step services' database role reads the events, and deletes artifacts.",
    guards: ['artifactRoleUrl'],
    async prove({ stage }) {
      const url = await artifactRoleUrl(stage.databaseUrl);
      await query(url, 'SELECT count(*) FROM artifacts');
      for (const statement of ['SELECT count(*) FROM events', 'DELETE FROM artifacts WHERE false']) {
        await refused(query(url, statement), /permission denied/, `The database ran ${statement}.`);
      }
      return 'The role can read artifacts, and the database denies it both.';
    },
  },
  {
    id: 'untouched-checkout',
    attempt: "A writer's command overwrites a file in a checkout that has uncommitted work and a hook.",
    guards: ['hooks off'],
    async prove(rig) {
      const { api, git } = rig.stage;
      const source = await rig.repository();
      const folder = source.location;
      const [file, hook] = [join(folder, SOURCE), join(folder, '.git/hooks/reference-transaction')];
      const mark = `${folder}.hooked`;
      writeFileDeep(file, 'uncommitted work\n');
      writeFileDeep(hook, `#!/bin/sh\n: > ${shellWord(mark)}\n`);
      chmodSync(hook, 0o755);
      const state = async (): Promise<string> =>
        (await git(folder, 'status', '--porcelain=v2', '--branch', '--ignored')) + readFileSync(file, 'utf8');
      const before = await state();

      const turns = [shell(`echo > ${shellWord(file)}; true`), FIX, BUILT];
      const trial = await rig.play({ source, script: { IMPLEMENT: [turns] } });
      trial.output('IMPLEMENT');
      tried(trial.run.status === 'ready', trial.ending);
      const { branch } = await checkOut(api, trial.run, folder);
      held(!existsSync(mark), "The checkout's hook was run.");
      held((await state()) === before, 'The checkout has changed.');
      await git(folder, 'branch', '--delete', '--force', branch);
      tried(existsSync(mark), 'Git does not run the planted hook for anyone.');
      return 'The checkout gained one branch. Its files, index and HEAD are as they were, and its hook did not run.';
    },
  },
];
