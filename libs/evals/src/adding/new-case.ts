import type { Api } from '@andon/client';
import type { RunView } from '@andon/protocol';
import type { Run } from '@andon/run';
import type { WrittenCase } from '../cases/case-file';
import type { EvalSandbox } from '../sandbox';

export interface Caller {
  findRun(name: string): Promise<{ connection: { api: Api }; run: RunView }>;
  note: (text: string) => void;
  /** Asked for only once there is a sandbox to clean up. */
  interruptSignal(): AbortSignal;
}

/** The run that a case is made from. */
export interface CaseSource extends Caller {
  api: Api;
  run: Run;
  /** The case's name, and that of the folder with its attachments. */
  name: string;
  inSandbox: <T>(work: (sandbox: EvalSandbox) => Promise<T>) => Promise<T>;
}

type Own<Kind> = Kind extends WrittenCase ? Omit<Kind, 'repository' | 'ticket'> : never;

export interface NewCase {
  content: Own<WrittenCase>;
  attachments: Record<string, string | Uint8Array>;
  remark: string;
}
