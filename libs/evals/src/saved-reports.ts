import { homeOf, messageOf, Refusal, replaceFile } from '@andon/home';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pageOf } from './page/page';
import { type Report, reportSchema } from './report';

const folder = (): string => join(homeOf(process.env).root, 'evals', 'reports');

export const pathsOf = (name: string): { json: string; html: string } => ({
  json: join(folder(), `${name}.json`),
  html: join(folder(), `${name}.html`),
});

export async function reportNames(): Promise<string[]> {
  const files = existsSync(folder()) ? await readdir(folder()) : [];
  return files.filter((file) => file.endsWith('.json')).map((file) => basename(file, '.json'));
}

/** Called after every trial, so that an eval that is killed keeps what it paid for. */
export async function saveReport(report: Report): Promise<Report> {
  const { json, html } = pathsOf(report.name);
  await mkdir(folder(), { recursive: true, mode: 0o700 });
  await replaceFile(json, JSON.stringify(report, null, 2));
  await writeFile(html, pageOf(report));
  return report;
}

export async function readReport(name: string): Promise<Report> {
  const file = /[./]/.test(name) ? name : pathsOf(name).json;
  if (!existsSync(file))
    throw new Refusal('unknown_report', `There is no report "${name}". \`andon eval list\` names them.`);
  try {
    return reportSchema.parse(JSON.parse(new TextDecoder().decode(await readFile(file))));
  } catch (error) {
    const cause = error instanceof Error && error.name === 'ZodError' ? 'its fields differ' : messageOf(error);
    throw new Refusal('bad_report', `${file} is no report (${cause}). Give the JSON that \`andon eval\` wrote.`);
  }
}
