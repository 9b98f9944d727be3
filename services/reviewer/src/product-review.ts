import { AppFailure, type Picture, type Product, ProductFault, type ProductUse } from '@andon/browser';
import { mediaTypeOf } from '@andon/browser/evidence';
import type { Change, Evidence, Reason, StepResult } from '@andon/run';
import { Agents, changeOf, stopped, type Job, type Outcome, type Question, type Reply } from '@andon/step';
import { ArtifactStore, Texts } from '@andon/store';
import { Injectable } from '@nestjs/common';
import type { Opener, Launch } from './product-launcher';
import { checkOpened, type ReviewKind } from './verdicts';

const MINUTES = 25;
const TURNS = 60;

type Sections = Question<unknown>['sections'];
type Retraced = Pick<ProductUse<unknown>, 'pictures' | 'withheld' | 'crashLog'> & { notes: string[] };
type Answered<Answer> = Extract<Reply<Answer>, { answer: unknown }> & { use: ProductUse<unknown> };

/** An executor's own message names only the step's limits. */
function withBounds(fault: Outcome): Outcome {
  if (fault.outcome !== 'stopped' || fault.reason?.code !== 'agent_failed') return fault;
  const message = `${fault.reason.message} This review has at most ${MINUTES} minutes and ${TURNS} turns, whatever the settings.`;
  return { ...fault, reason: { ...fault.reason, message } };
}

const withheldNotes = (count: number): string[] =>
  count > 0 ? [`Pictures that may show a secret were not kept: ${count} in all.`] : [];

/** A review by an agent that uses the running product. */
@Injectable()
export class ProductReview {
  constructor(
    private readonly agents: Agents,
    private readonly artifacts: ArtifactStore,
    private readonly texts: Texts,
  ) {}

  async perform<Answer>(job: Job, launch: Launch, kind: ReviewKind<Answer>, sections: Sections): Promise<Outcome> {
    try {
      job.report('starting the product');
      const reply = await this.using(job, changeOf(job.run), launch.change, async (product) => {
        // An error that the base gives too is not the change's, and may leave the changed pages usable.
        if (product.flaw && !(await this.tryBase(job, launch, ({ flaw }) => flaw)))
          return { fault: await this.startFailed(job, launch, product.flaw) };
        return this.ask(job, product, kind, sections);
      });
      if (reply instanceof AppFailure)
        return await this.startFailed(job, launch, reply, await this.tryBase(job, launch));
      return 'fault' in reply ? reply.fault : await this.conclude(job, launch, kind, reply);
    } catch (error) {
      if (!(error instanceof ProductFault)) throw error;
      return stopped(await this.reasonOf(error.message, error.log));
    }
  }

  private using<T>(
    job: Job,
    change: Change | undefined,
    open: Opener,
    work: (product: Product<unknown>) => Promise<T>,
  ): Promise<T | AppFailure> {
    return this.agents.withProduct(job, change, async (workspace) => {
      const product = await open((command) => workspace.exec(command)).catch((error: unknown) => {
        if (error instanceof AppFailure) return error;
        throw error;
      });
      return product instanceof AppFailure ? product : work(product).finally(() => product.close());
    });
  }

  private async ask<Answer>(
    job: Job,
    product: Product<unknown>,
    kind: ReviewKind<Answer>,
    sections: Sections,
  ): Promise<Answered<Answer> | { fault: Outcome }> {
    const bounds = `You have ${TURNS} turns and ${MINUTES} minutes, and must answer within them. An approval counts only if you have opened the product.`;
    const reply = await this.agents.ask(job, {
      ...kind,
      sections,
      task: [product.briefing, kind.task, bounds].join('\n\n'),
      product,
      limits: { turns: TURNS, timeoutMs: MINUTES * 60_000 },
    });
    if (product.lost.reason instanceof ProductFault) throw product.lost.reason;
    return 'fault' in reply ? { fault: withBounds(reply.fault) } : { ...reply, use: await product.finish() };
  }

  private async conclude<Answer>(
    job: Job,
    launch: Launch,
    kind: ReviewKind<Answer>,
    { answer, report, use }: Answered<Answer>,
  ): Promise<StepResult> {
    const verdict = kind.verdictOf(answer);
    const before = await this.retraceOnBase(job, launch, use.visits);
    const evidence = [...(await this.store(before.pictures, 'base')), ...(await this.store(use.pictures, 'change'))];
    const seen =
      use.opened > 0 ? `used the running product, through ${launch.subject}` : 'never opened the running product';
    const judged = {
      commit: changeOf(job.run).commit,
      report,
      evidence,
      notes: [`This review ${seen}.`, ...before.notes, ...withheldNotes(use.withheld + before.withheld)],
    };

    if (use.crashLog !== undefined && before.crashLog !== undefined) {
      const message = 'The app ended while it was in use, and so does the base commit on the same pages.';
      const logs = `With the change:\n${use.crashLog}\n\nOn the base:\n${before.crashLog}`;
      return { ...judged, outcome: 'stopped', reason: await this.reasonOf(message, logs) };
    }
    if (use.crashLog !== undefined) {
      const { summary, findings } = kind.summarize(answer);
      const crash = `The app ended while it was in use. Its log:\n${use.crashLog}`;
      const full = await this.texts.putReport({
        summary: `${crash}\n\nThe reviewer: ${summary}`,
        findings,
        text: `${crash}\n\n${JSON.stringify(answer, null, 1)}`,
      });
      return { ...judged, outcome: 'failed', report: full };
    }
    const refusal = job.guard(checkOpened(verdict, use.opened));
    if (refusal) return { ...judged, outcome: 'stopped', reason: refusal };
    if (verdict !== 'unverified') return { ...judged, outcome: verdict === 'approved' ? 'passed' : 'failed' };
    const message = 'The reviewer could not verify all that must be true for a user, which is not a pass.';
    return { ...judged, outcome: 'stopped', reason: { code: 'acceptance_unverified', message, detail: report } };
  }

  /** The base shows whether it is the change that keeps the app from answering. */
  private async tryBase(
    job: Job,
    launch: Launch,
    examine?: (product: Product<unknown>) => AppFailure | undefined,
  ): Promise<AppFailure | undefined> {
    job.report('starting the base, for comparison');
    return launch.base && this.using(job, undefined, launch.base, (product) => Promise.resolve(examine?.(product)));
  }

  private async startFailed(job: Job, launch: Launch, failure: AppFailure, onBase?: AppFailure): Promise<StepResult> {
    const summary = `There was nothing to review: ${launch.subject} ${failure.message}.`;
    const logs = [`With the change:\n${failure.log}`, ...(onBase ? [`On the base:\n${onBase.log}`] : [])].join('\n\n');
    job.trace.log = await this.texts.put(logs);
    if (onBase) {
      const remedy =
        'Check `ui.start`, `ui.port` and `env` in andon.yaml, or raise `browser.appSeconds` in config.yaml.';
      return stopped(await this.reasonOf(`${summary} It does not start on the base commit either. ${remedy}`, logs));
    }
    const cause = launch.base ? 'It answers on the base commit, so the change has broken it.' : 'The change brings it.';
    const report = await this.texts.putReport({ summary: `${summary} ${cause} Its log:\n${failure.log}` });
    return { outcome: 'failed', commit: changeOf(job.run).commit, report };
  }

  /** The pictures only illustrate, so a base that does not start costs no verdict. */
  private async retraceOnBase(job: Job, launch: Launch, visits: unknown[]): Promise<Retraced> {
    const none = { pictures: [], withheld: 0, notes: [] };
    if (!launch.base || visits.length === 0) return none;
    job.report('taking pictures of the base');
    const use = await this.using(job, undefined, launch.base, async (product) => {
      await product.replay(visits);
      return product.finish();
    }).catch((error: unknown) => {
      if (error instanceof ProductFault) return error;
      throw error;
    });
    if (use instanceof Error)
      return { ...none, notes: ['There are no pictures from before the change: the base could not be shown.'] };
    return { ...use, pictures: use.pictures.filter(({ kind }) => kind === 'screenshot'), notes: [] };
  }

  private async store(pictures: readonly Picture[], of: Evidence['of']): Promise<Evidence[]> {
    const evidence: Evidence[] = [];
    for (const { kind, label, content } of pictures) {
      const mediaType = mediaTypeOf(content);
      if (mediaType) evidence.push({ kind, label, of, mediaType, artifact: await this.artifacts.put(content) });
    }
    return evidence;
  }

  private async reasonOf(message: string, log: string): Promise<Reason> {
    const detail = log.trim() ? await this.texts.putReport({ summary: log.trim() }) : undefined;
    return { code: 'environment_fault', message, detail };
  }
}
