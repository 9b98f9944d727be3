import { DBOS } from '@dbos-inc/dbos-sdk';
import { STEP_SERVICES } from '../../fleet/sample-run';
import { mark } from './stopwatch';

const POLLING_MS = 10;
const [service = '', slots] = process.argv.slice(2);

// A workflow with no checkpointed step inside is the least that DBOS can do for a durable hand-off.
const perform = DBOS.registerWorkflow(
  async (runId: string, step: number): Promise<void> => {
    mark(runId, step);
    const queueName = STEP_SERVICES[step];
    if (queueName) await DBOS.startWorkflow(perform, { queueName })(runId, step + 1);
  },
  { name: 'perform' },
);

DBOS.setConfig({
  name: 'bench',
  applicationVersion: 'bench',
  executorID: `${service}-${process.pid}`,
  systemDatabaseUrl: process.env.DATABASE_URL,
  listenQueues: [service],
  logLevel: 'error',
});
await DBOS.launch();
await DBOS.registerQueue(service, { workerConcurrency: Number(slots), minPollingIntervalMs: POLLING_MS });
console.error('The worker is up.');
