import { stepServiceSchema, type StepResult } from '@andon/run';
import { startStepService, type Job } from '@andon/step';
import { passOf } from '../../fleet/sample-run';
import { mark } from './stopwatch';

class NoOpStep {
  perform({ run, step }: Job): Promise<StepResult> {
    mark(run.id, step.step);
    return Promise.resolve(passOf(run));
  }
}

const [service, slots] = process.argv.slice(2);
const { DATABASE_URL: databaseUrl = '', NATS_URL: natsUrl = '' } = process.env;
const options = { databaseUrl, natsUrl, env: process.env, concurrency: Number(slots) };
await startStepService(stepServiceSchema.parse(service), NoOpStep, options);
console.error('The worker is up.');
