import { startStepService } from '@andon/step';
import { passOf } from '../../fleet/sample-run';
import { mark } from './stopwatch';

class NoOpStep {
  async perform({ run, step }) {
    mark(run.id, step.step);
    return passOf(run);
  }
}

const { env } = process;
const options = { databaseUrl: env.DATABASE_URL, natsUrl: env.NATS_URL, env, concurrency: Number(env.SLOTS) };
await startStepService(env.SERVICE, NoOpStep, options);
console.error('The worker is up.');
