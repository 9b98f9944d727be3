import type { Diff } from '@andon/git';
import { baseChecksOf, currentPlan, exemptionNotes, nodeOf, roleOf, stepsSinceLastWrite, type Step } from '@andon/run';
import { Texts } from '@andon/store';
import { PREPARE } from '@andon/workflow';
import { Workspaces } from '@andon/workspace';
import { Injectable } from '@nestjs/common';
import type { Job } from './job';
import { changeOf } from './judged-change';
import { readPoints } from './points';
import type { Section } from './prompt';
import { showDiff } from './shown-diff';

type Entry = Promise<Section | undefined>;

/** The parts of a run's record that agents are shown. Each service chooses its own. */
@Injectable()
export class Dossier {
  constructor(
    private readonly texts: Texts,
    private readonly workspaces: Workspaces,
  ) {}

  /** For a repair, what is asked of the pull request belongs to the ticket. */
  async ticket({ run }: Job): Promise<Section[]> {
    const points = (await readPoints(this.texts, run)).map(({ source, text }, index) => ({
      name: `point-${index + 1}`,
      introduction: `Point ${index + 1} of what is asked of this ticket's pull request. Its first line says where it comes from:`,
      content: `${source}\n${text}`,
    }));
    return [{ name: 'ticket', introduction: 'The ticket:', content: await this.texts.read(run.ticket) }, ...points];
  }

  earlierPlans({ run }: Job): Promise<Section[]> {
    const plans = (run.repair?.plans ?? []).map(async (plan) => ({
      name: 'earlier-plan',
      introduction: 'A plan that the pull request already carries out:',
      content: (await this.texts.readReport(plan)).text,
    }));
    return Promise.all(plans);
  }

  conflicts({ run }: Job): Section | undefined {
    const introduction =
      'Newer commits were merged in, and these files conflict. Settle each so that both sides keep their intent, and leave no conflict marker:';
    return joined('conflicts', introduction, run.change?.conflicts ?? []);
  }

  async answers({ run }: Job): Entry {
    const exchanges = run.answers.map(async ({ question, text }) => {
      const detail = question.detail ? (await this.texts.readReport(question.detail)).summary : '';
      return `The run stopped (${question.code}): ${question.message}\n${detail}\nThe person answered:\n${await this.texts.read(text)}`;
    });
    const introduction =
      'The run has stopped for a person before. Their answers add to the ticket, and the last one is newest:';
    return joined('answers', introduction, await Promise.all(exchanges));
  }

  baseChecks({ run }: Job): Entry {
    const prepare = run.steps.findLast((step) => step.node === PREPARE);
    const fails = baseChecksOf(run).some((check) => check.exitCode !== 0);
    const introduction = `The project's checks ${fails ? 'ALREADY FAIL' : 'pass'} on the base commit, before any change:`;
    return this.reports('base-checks', introduction, [prepare]);
  }

  triage({ run }: Job): Entry {
    return this.reports('triage', 'What triage found:', [run.steps.findLast((step) => step.service === 'triage')]);
  }

  plan({ run }: Job): Entry {
    return this.reports('plan', 'The plan:', [currentPlan(run)]);
  }

  claim({ run }: Job): Entry {
    const writer = run.steps.findLast((step) => step.service === 'coder' && step.result?.report);
    return this.reports('writer', "The writer's own account of its last attempt, which nothing has checked:", [writer]);
  }

  checks({ run }: Job): Entry {
    const verification = stepsSinceLastWrite(run).findLast((step) => nodeOf(run, step.node)?.kind === 'verify');
    return this.reports('checks', "The project's checks on this commit, as Andon ran them:", [verification]);
  }

  async reviews({ run }: Job): Entry {
    const reviews = stepsSinceLastWrite(run).filter(
      (step) => step.service === 'reviewer' && step.outcome !== 'stopped',
    );
    const texts = reviews.map(async (step) =>
      step.outcome === 'skipped' ? `"${step.node}" did not apply to this change.` : this.textOf(step),
    );
    return joined('reviews', 'The reviews of this commit:', await Promise.all(texts));
  }

  /** Why the work came back. */
  setbacks({ run }: Job): Entry {
    const steps = stepsSinceLastWrite(run).filter(
      (step) =>
        step.outcome === 'failed' ||
        step.outcome === 'needs_human' ||
        step.result?.reason?.code === 'verify_changed' ||
        roleOf(run, step) === 'DIAGNOSE',
    );
    return this.reports('sent-back', 'Why the last attempt was sent back:', steps);
  }

  /** What judges asked of earlier attempts, so that a mended fault stays mended and a judge can see that it was. */
  earlierFindings({ run }: Job): Entry {
    const earlier = run.steps.slice(0, run.steps.length - stepsSinceLastWrite(run).length);
    const judged = earlier.filter((step) => step.outcome === 'failed' && step.service !== 'verifier');
    return this.reports(
      'earlier-findings',
      'What was asked of earlier attempts. It may have been mended since:',
      judged,
    );
  }

  async diffSoFar(job: Job): Promise<Section[]> {
    const { source, change } = job.run;
    return change ? this.diff(job, await this.workspaces.diff(source, change)) : [];
  }

  async diff({ run }: Job, diff: Diff): Promise<Section[]> {
    const exemptions = joined('exemptions', 'Read any change to these paths with extra care:', exemptionNotes(run));
    return [...(await showDiff(this.workspaces, run.source, changeOf(run), diff)), ...(exemptions ? [exemptions] : [])];
  }

  private async reports(name: string, introduction: string, steps: readonly (Step | undefined)[]): Entry {
    const reported = steps.filter((step): step is Step => step?.result?.report !== undefined);
    return joined(name, introduction, await Promise.all(reported.map((step) => this.textOf(step))));
  }

  private async textOf({ node, attempt, outcome, result }: Step): Promise<string> {
    const report = result?.report ? await this.texts.readReport(result.report) : undefined;
    return [`Step "${node}", attempt ${attempt}: ${outcome}`, ...(result?.notes ?? []), report?.text].join('\n');
  }
}

function joined(name: string, introduction: string, texts: readonly string[]): Section | undefined {
  return texts.length > 0 ? { name, introduction, content: texts.join('\n\n') } : undefined;
}
