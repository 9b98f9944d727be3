import { reportSchema, type Artifacts, type Report } from '@andon/run';
import type { Secrets } from '@andon/secrets';
import { randomUUID } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { PurgedArtifactError } from './artifact-store';

/** Text artifacts. Everything that goes in is first cleared of secrets. */
export class Texts {
  constructor(
    private readonly artifacts: Artifacts,
    private readonly secrets: Secrets,
  ) {}

  async put(text: string): Promise<string> {
    return this.artifacts.put(Buffer.from(await this.secrets.clear(text)));
  }

  /** A line that swaps one secret for another still reads as changed. */
  async putDiff(diff: string): Promise<string> {
    return this.artifacts.put(Buffer.from(await this.secrets.clear(diff, { distinct: true })));
  }

  /** Throws when the content was purged, so that nothing judges or copies a notice in its place. */
  async read(hash: string): Promise<string> {
    return (await buffer(this.artifacts.read(hash))).toString();
  }

  async putReport({ summary, text = summary, findings = [] }: Partial<Report> & { summary: string }): Promise<string> {
    const clear = (part: string): Promise<string> => this.secrets.clear(part);
    const cleared = findings.map(async (finding) => ({
      ...finding,
      file: await clear(finding.file),
      note: await clear(finding.note),
    }));
    const report: Report = {
      summary: await clear(summary),
      findings: await Promise.all(cleared),
      text: await clear(text),
    };
    // Many runs report the same words. Were that one artifact, its purge would stop every later run that needs them.
    return this.artifacts.put(Buffer.from(JSON.stringify({ ...report, salt: randomUUID() })));
  }

  async readReport(hash: string): Promise<Report> {
    return reportSchema.parse(JSON.parse(await this.read(hash)));
  }

  /** For a person's eyes only: purged content gives a notice. */
  show(hash: string): Promise<string> {
    return this.read(hash).catch(noticeOf);
  }

  showReport(hash: string): Promise<Report> {
    return this.readReport(hash).catch((error: unknown) => {
      const notice = noticeOf(error);
      return { summary: notice, text: notice, findings: [] };
    });
  }
}

function noticeOf(error: unknown): string {
  if (error instanceof PurgedArtifactError) return error.notice;
  throw error;
}
