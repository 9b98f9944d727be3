import type { Finding, PlanAnswer, TriageAnswer } from '@andon/workflow';
import type { Turn } from './script';

// The turns that most scripts are made of.

export const call = (tool: string, input: object = {}): Turn => ({ tool, input });
export const read = (path: string): Turn => call('read_file', { path });
export const write = (path: string, content = 'changed\n'): Turn => call('write_file', { path, content });
export const edit = (path: string, oldText: string, newText: string): Turn =>
  call('edit_file', { path, oldText, newText });
export const shell = (command: string): Turn => call('run_command', { command });

export const confirmed = (summary: string, ...evidence: TriageAnswer['evidence']): Turn => ({
  answer: { verdict: 'confirmed', summary, evidence },
});

export function plan(
  given: Pick<PlanAnswer, 'summary' | 'properties' | 'steps' | 'releaseNote'> & Partial<PlanAnswer>,
): Turn {
  const files = given.steps.map(({ file }) => file);
  return { answer: { status: 'planned', files, userVisible: false, involvesAi: false, ...given } };
}

export const wrote = (summary: string, files: string[], status = 'built'): Turn => ({
  answer: { status, summary, files },
});

export const judged = (verdict: string, summary = 'I have read it.', ...findings: Finding[]): Turn => ({
  answer: { verdict, summary, findings },
});
