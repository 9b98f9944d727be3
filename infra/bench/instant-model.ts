import { build } from 'esbuild';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { checkout } from '../bootstrap/checkout.js';
import { TARGET } from './large-repository';

const summary = 'As the ticket says.';
const read = { tool: 'read_file', input: { path: TARGET } };
const plan = {
  status: 'planned',
  summary,
  properties: [summary],
  steps: [{ file: TARGET, symbol: 'answer', change: 'Export it.' }],
  files: [TARGET],
  userVisible: false,
  involvesAi: false,
  releaseNote: summary,
};

// Every agent calls a tool, so that every step pays for its workspace.
const script = {
  TRIAGE: [[read, { answer: { verdict: 'confirmed', summary, evidence: [{ file: TARGET, line: 1, note: summary }] } }]],
  SPEC: [[read, { answer: plan }]],
  IMPLEMENT: [
    [
      { tool: 'write_file', input: { path: TARGET, content: 'export const answer = 42;\n' } },
      { answer: { status: 'built', summary, files: [TARGET] } },
    ],
  ],
  SECURITY: [[read, { answer: { verdict: 'approved', summary, findings: [] } }]],
  FOREMAN: [[read, { answer: { verdict: 'accept', summary, findings: [] } }]],
};

/** The scripted model is TypeScript, so it is bundled before Node can load it. */
export async function startInstantModel(scratch) {
  const outfile = join(scratch, 'scripted-model.mjs');
  const entryPoints = [join(checkout, 'libs/scripted-model/src/index.ts')];
  await build({ entryPoints, outfile, bundle: true, format: 'esm', platform: 'node' });
  return (await import(pathToFileURL(outfile).href)).startScriptedModel(script);
}
