import { reportSchema, type Artifacts, type Report } from '@andon/run';
import { buffer } from 'node:stream/consumers';

/** Text artifacts. Everything that goes in is first cleared of secrets. */
export class Texts {
  constructor(
    private readonly artifacts: Artifacts,
    readonly clear: (text: string) => string,
  ) {}

  put(text: string): Promise<string> {
    return this.artifacts.put(Buffer.from(this.clear(text)));
  }

  async read(hash: string): Promise<string> {
    return (await buffer(this.artifacts.read(hash))).toString();
  }

  putReport({ summary, text = summary, findings = [] }: Partial<Report> & { summary: string }): Promise<string> {
    const cleared = (_key: string, value: unknown): unknown => (typeof value === 'string' ? this.clear(value) : value);
    return this.artifacts.put(Buffer.from(JSON.stringify({ summary, findings, text }, cleared)));
  }

  async readReport(hash: string): Promise<Report> {
    return reportSchema.parse(JSON.parse(await this.read(hash)));
  }
}
