import type { GuardRecord } from '@andon/run';
import { listPaths } from './list-paths';

export interface Citation {
  file: string;
  /** 0 for the file as a whole. */
  line: number;
  /** How many lines the file has. Undefined when there is no such file. */
  lines: number | undefined;
}

export function checkCitations(citations: readonly Citation[]): GuardRecord {
  const record = { guard: 'citations', examined: { citations: citations.length } };
  const refuse = (message: string): GuardRecord => ({ ...record, refusal: { code: 'agent_failed', message } });
  if (citations.length === 0) return refuse("Triage's verdict cites no file.");
  const invented = citations.filter(({ line, lines = -1 }) => line > lines).map(({ file, line }) => `${file}:${line}`);
  return invented.length > 0
    ? refuse(`Triage's verdict cites places that do not exist: ${listPaths(invented)}.`)
    : record;
}
