import {
  attemptsOf,
  currentPlan,
  exemptionNotes,
  isVerification,
  issueToClose,
  spentMicroUsd,
  stepsSinceLastWrite,
  isPassedWrite,
  type Run,
  type Step,
} from '@andon/run';
import { changeOf, readRepairItems } from '@andon/step';
import { Texts } from '@andon/store';
import { planAnswerSchema, repairPlanAnswerSchema } from '@andon/workflow';
import { Injectable } from '@nestjs/common';
import { renderRecord, renderReplies, type Verdict } from './markdown';

/** Gathers what a pull request says from the run's events and reports. No transcript is read. */
@Injectable()
export class Description {
  constructor(private readonly texts: Texts) {}

  async of(run: Run): Promise<string> {
    const { target } = run;
    const { commit, files } = changeOf(run);
    const judged = stepsSinceLastWrite(run).filter((step) => step.commit === commit);
    const lastAtEachNode = [...new Map(judged.map((step) => [step.node, step])).values()];
    const verification = judged.findLast(isVerification);
    const gate = judged.findLast((step) => step.service === 'gate');
    if (!verification?.result || !gate) throw new Error(`${run.id} reached delivery without its evidence.`);
    const plan = await this.planOf(run);
    const remarked = [run.steps.findLast(isPassedWrite), ...lastAtEachNode];

    return renderRecord({
      runId: run.id,
      commit,
      baseCommit: run.source.baseCommit,
      ticket: await this.texts.read(run.ticket),
      ref: run.ref,
      closes: issueToClose(run),
      gate: await this.verdictOf(gate),
      reviews: await Promise.all(
        lastAtEachNode.filter((step) => step.service === 'reviewer').map((step) => this.verdictOf(step)),
      ),
      files,
      verification: verification.result,
      notes: [...new Set([...exemptionNotes(run), ...remarked.flatMap((step) => step?.result?.notes ?? [])])],
      releaseNote: plan === undefined ? '' : planAnswerSchema.parse(plan).releaseNote,
      attempts: attemptsOf(run),
      costMicroUsd: spentMicroUsd(run),
      isCostEstimated: run.steps.some((step) => step.usage.estimated),
      repair: run.repair,
      attestationUrl: target?.publicUrl && `${target.publicUrl.replace(/\/+$/, '')}/api/runs/${run.id}/attestation`,
    });
  }

  async repliesOf(run: Run): Promise<string> {
    const plan = await this.planOf(run);
    const replies = plan === undefined ? [] : repairPlanAnswerSchema.parse(plan).replies;
    const points = await readRepairItems(this.texts, run);
    return renderReplies({ runId: run.id, commit: changeOf(run).commit, points, replies });
  }

  private async planOf(run: Run): Promise<unknown> {
    const report = currentPlan(run)?.result?.report;
    return report && JSON.parse((await this.texts.readReport(report)).text);
  }

  private async verdictOf({ node, outcome, result }: Step): Promise<Verdict> {
    const { summary = '', findings = [] } = result?.report ? await this.texts.readReport(result.report) : {};
    return { node, isSkipped: outcome === 'skipped', summary, findings };
  }
}
