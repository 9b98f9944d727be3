import { DBOS } from '@dbos-inc/dbos-sdk';
import { STEP_SERVICES } from '../../fleet/sample-run';
import { mark } from './stopwatch';

const POLLING_MS = 10;
const { env } = process;

// A workflow with no checkpointed step inside is the least that DBOS can do for a durable hand-off.
const perform = DBOS.registerWorkflow(
  async (runId, step) => {
    mark(runId, step);
    const queueName = STEP_SERVICES[step];
    if (queueName) await DBOS.startWorkflow(perform, { queueName })(runId, step + 1);
  },
  { name: 'perform' },
);

DBOS.setConfig({
  name: 'bench',
  applicationVersion: 'bench',
  executorID: `${env.SERVICE}-${process.pid}`,
  systemDatabaseUrl: env.DATABASE_URL,
  listenQueues: [env.SERVICE],
  logLevel: 'error',
});
await DBOS.launch();
await DBOS.registerQueue(env.SERVICE, { workerConcurrency: Number(env.SLOTS), minPollingIntervalMs: POLLING_MS });
console.error('The worker is up.');
