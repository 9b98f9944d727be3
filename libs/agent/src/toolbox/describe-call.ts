import { oneLine } from '../one-line';

const SUBJECT_FIELDS = ['command', 'pattern', 'path', 'commit', 'search', 'url', 'element', 'target', 'name', 'file'];

/** What a tool call is about, in one line. The input comes from a model and can be anything. */
export function describeCall(input: unknown): string {
  const fields = new Map<string, unknown>(Object.entries(typeof input === 'object' && input !== null ? input : {}));
  const subject = SUBJECT_FIELDS.map((field) => fields.get(field)).find((value) => typeof value === 'string');
  return typeof subject === 'string' ? oneLine(subject, 300) : '';
}
