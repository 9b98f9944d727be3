import { roleOf, type Reason } from '@andon/run';
import { Agents, changeOf, guardDiffSize, stopped, type Job, type Outcome, type StepHandler } from '@andon/step';
import { Workspaces } from '@andon/workspace';
import { Injectable } from '@nestjs/common';
import { ProductLauncher } from './product-launcher';
import { ProductReview } from './product-review';
import { ACCEPTANCE, REVIEW } from './verdicts';

const NO_BROWSER = 'This review read the diff and the source. It had no browser and did not see the running product.';
const HOW_TO_START = 'Name the command that serves it as `ui.start` in andon.yaml, or a `driver` in config.yaml';

const NOTHING_TO_OPEN: Reason = {
  code: 'environment_fault',
  message: `The change touches the interface, and Andon found no way to start the product. ${HOW_TO_START}. If there is nothing to start, \`ui: { start: false }\` asks for a review of the source alone.`,
};
const NOTHING_TO_ACCEPT: Reason = {
  code: 'acceptance_unverified',
  message: `Acceptance means using the running product, and Andon has no way to start it. ${HOW_TO_START}, and run \`andon retry\`. An answer alone helps only once the product runs.`,
};

/** Read-only reviews. A reviewer is not shown the writer's account or other verdicts, so that it forms its own. */
@Injectable()
export class ReviewerStep implements StepHandler {
  constructor(
    private readonly agents: Agents,
    private readonly launcher: ProductLauncher,
    private readonly productReview: ProductReview,
    private readonly workspaces: Workspaces,
  ) {}

  async perform(job: Job): Promise<Outcome> {
    const change = changeOf(job.run);
    const diff = await this.workspaces.diff(job.run.source, change);
    const refusal = guardDiffSize(job, diff);
    if (refusal) return stopped(refusal);

    const role = roleOf(job.run, job.step);
    const launch = role === 'UX' || role === 'ACCEPT' ? await this.launcher.choose(job, diff) : undefined;
    if (typeof launch === 'string' && role === 'ACCEPT') return stopped(NOTHING_TO_ACCEPT);
    if (launch === 'unknown') return stopped(NOTHING_TO_OPEN);
    const sections = ['ticket', 'answers', 'plan', 'earlierFindings', 'checks', 'tests', { diff }] as const;
    if (typeof launch === 'object') {
      return role === 'ACCEPT'
        ? this.productReview.perform(job, launch, ACCEPTANCE, sections)
        : this.productReview.perform(job, launch, REVIEW, sections);
    }

    const task = launch ? `There is no running product, so you have only the source. ${REVIEW.task}` : REVIEW.task;
    const reply = await this.agents.ask(job, { ...REVIEW, sections, task });
    if ('fault' in reply) return reply.fault;
    const outcome = reply.answer.verdict === 'approved' ? 'passed' : 'failed';
    return { outcome, commit: change.commit, report: reply.report, notes: launch ? [NO_BROWSER] : [] };
  }
}
