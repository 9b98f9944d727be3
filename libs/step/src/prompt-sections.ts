import type { Diff } from '@andon/git';
import { describeTests } from '@andon/protocol/test-wording';
import {
  baseChecksOf,
  baseChecksStepOf,
  currentPlan,
  exemptionNotes,
  nodeOf,
  roleOf,
  stepsSinceLastWrite,
} from '@andon/run';
import type { Run, Step } from '@andon/run';
import type { Texts } from '@andon/store';
import type { Workspaces } from '@andon/workspace';
import { changeOf } from './change-guards';
import { readRepairItems } from './repair-items';
import type { Section } from './prompt';
import { showDiff } from './shown-diff';

type Entry = Promise<Section | undefined>;

/** A part of the run's record by name, a diff that the step has read, or a section of the step's own. */
export type SectionRequest = Exclude<keyof PromptSections, 'read'> | { diff: Diff } | Section | undefined;

/** The parts of a run's record that agents are shown. Each service chooses its own. */
export class PromptSections {
  constructor(
    private readonly run: Run,
    private readonly texts: Texts,
    private readonly workspaces: Workspaces,
  ) {}

  async read(requests: readonly SectionRequest[]): Promise<(Section | undefined)[]> {
    const sections = requests.map(async (request) => {
      if (typeof request === 'string') return this[request]();
      return request && 'diff' in request ? this.diff(request.diff) : request;
    });
    return (await Promise.all(sections)).flat();
  }

  /** For a repair, what is asked of the pull request belongs to the ticket. */
  async ticket(): Promise<Section[]> {
    const points = (await readRepairItems(this.texts, this.run)).map(({ source, text }, index) => ({
      name: `point-${index + 1}`,
      introduction: `Point ${index + 1} of what is asked of this ticket's pull request. Its first line says where it comes from:`,
      content: `${source}\n${text}`,
    }));
    return [
      { name: 'ticket', introduction: 'The ticket:', content: await this.texts.read(this.run.ticket) },
      ...points,
    ];
  }

  earlierPlans(): Promise<Section[]> {
    const plans = (this.run.repair?.plans ?? []).map(async (plan) => ({
      name: 'earlier-plan',
      introduction: 'A plan that the pull request already carries out:',
      content: (await this.texts.readReport(plan)).text,
    }));
    return Promise.all(plans);
  }

  conflicts(): Section | undefined {
    const introduction =
      'Newer commits were merged in, and these files conflict. Settle each so that both sides keep their intent, and leave no conflict marker:';
    return joined('conflicts', introduction, this.run.change?.conflicts ?? []);
  }

  async answers(): Entry {
    const exchanges = this.run.answers.map(async ({ question, text }) => {
      const detail = question.detail ? (await this.texts.readReport(question.detail)).summary : '';
      return `The run stopped (${question.code}): ${question.message}\n${detail}\nThe person answered:\n${await this.texts.read(text)}`;
    });
    const introduction =
      'The run has stopped for a person before. Their answers add to the ticket, and the last one is newest:';
    return joined('answers', introduction, await Promise.all(exchanges));
  }

  async baseChecks(): Entry {
    const step = baseChecksStepOf(this.run);
    if (step?.outcome !== 'passed') {
      const content = 'They have no result yet. Do not assume that they pass.';
      return { name: 'base-checks', introduction: "The project's checks on the base commit run beside you:", content };
    }
    const fails = baseChecksOf(this.run).some((check) => check.exitCode !== 0);
    const introduction = `The project's checks ${fails ? 'ALREADY FAIL' : 'pass'} on the base commit, before any change:`;
    return this.reports('base-checks', introduction, [step]);
  }

  triage(): Entry {
    return this.reports('triage', 'What triage found:', [this.run.steps.findLast((step) => step.service === 'triage')]);
  }

  plan(): Entry {
    return this.reports('plan', 'The plan:', [currentPlan(this.run)]);
  }

  writerSummary(): Entry {
    const writer = this.run.steps.findLast((step) => step.service === 'coder' && step.result?.report);
    return this.reports('writer', "The writer's own account of its last attempt, which nothing has checked:", [writer]);
  }

  checks(): Entry {
    return this.reports('checks', "The project's checks on this commit, as Andon ran them:", [
      verificationOf(this.run),
    ]);
  }

  /** Names are quoted, so that none can pass for another line. */
  tests(): Section | undefined {
    const wording = describeTests({ ...verificationOf(this.run)?.result });
    if (!wording) return undefined;
    const mustPass = { label: 'To turn green, says the plan', items: currentPlan(this.run)?.result?.mustPass ?? [] };
    const lists = [...wording.lists, mustPass]
      .filter(({ items }) => items.length > 0)
      .map(({ label, items }) => [`${label}:`, ...items.map((item) => JSON.stringify(item))].join('\n'));
    return joined('tests', "This commit's tests, which Andon judged against the base's:", [wording.headline, ...lists]);
  }

  async reviews(): Entry {
    const reviews = stepsSinceLastWrite(this.run).filter(
      (step) => step.service === 'reviewer' && step.outcome !== 'stopped',
    );
    const texts = reviews.map(async (step) =>
      step.outcome === 'skipped' ? `"${step.node}" did not apply to this change.` : this.textOf(step),
    );
    return joined('reviews', 'The reviews of this commit:', await Promise.all(texts));
  }

  /** Why the work came back. */
  feedback(): Entry {
    const steps = stepsSinceLastWrite(this.run).filter(
      (step) =>
        step.outcome === 'failed' ||
        step.outcome === 'needs_human' ||
        step.result?.reason?.code === 'verify_changed' ||
        step.result?.reason?.code === 'base_fails' ||
        roleOf(this.run, step) === 'DIAGNOSE',
    );
    return this.reports('sent-back', 'Why the last attempt was sent back:', steps);
  }

  /** What judges asked of earlier attempts, so that a fixed fault stays fixed and a judge can see that it was. */
  earlierFindings(): Entry {
    const earlier = this.run.steps.slice(0, this.run.steps.length - stepsSinceLastWrite(this.run).length);
    const judged = earlier.filter((step) => step.outcome === 'failed' && step.service !== 'verifier');
    const introduction = 'What was asked of earlier attempts. It may have been fixed since:';
    return this.reports('earlier-findings', introduction, judged);
  }

  async diffSoFar(): Promise<Section[]> {
    const { source, change } = this.run;
    return change ? this.diff(await this.workspaces.diff(source, change)) : [];
  }

  private async diff(diff: Diff): Promise<Section[]> {
    const exemptions = joined(
      'exemptions',
      'Read any change to these paths with extra care:',
      exemptionNotes(this.run),
    );
    return [
      ...(await showDiff(this.workspaces, this.run.source, changeOf(this.run), diff)),
      ...(exemptions ? [exemptions] : []),
    ];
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

const verificationOf = (run: Run): Step | undefined =>
  stepsSinceLastWrite(run).findLast((step) => nodeOf(run, step.node)?.kind === 'verify');

function joined(name: string, introduction: string, texts: readonly string[]): Section | undefined {
  return texts.length > 0 ? { name, introduction, content: texts.join('\n\n') } : undefined;
}
