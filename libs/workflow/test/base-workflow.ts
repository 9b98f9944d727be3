import { parseWorkflow } from '../src';

export const BASE = {
  plan: { kind: 'agent', role: 'SPEC', next: 'code' },
  code: { kind: 'agent', role: 'IMPLEMENT', next: 'verify' },
  verify: { kind: 'verify', onPass: 'security', onFail: 'retry' },
  security: { kind: 'agent', role: 'SECURITY', next: 'gate', onChangesRequested: 'retry' },
  gate: { kind: 'gate', role: 'FOREMAN', onPass: 'deliver', onFail: 'retry', onNeedsHuman: 'needs_human' },
  retry: { kind: 'retry', maxRetries: 3, next: 'code', exhausted: 'needs_human' },
  deliver: { kind: 'deliver' },
};

export const textOf = (nodes, start) =>
  `---\nstart: ${start}\nnodes:\n${nodes.map((node) => `  - ${JSON.stringify(node)}\n`).join('')}---\nNotes.\n`;
export const parse = (text) => parseWorkflow({ name: 'flow.md', text });
