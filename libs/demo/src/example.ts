import type { Script } from '@andon/scripted-model';

export interface Example {
  ticket: string;
  files: Record<string, string>;
  script: Script;
  /** Why the first attempt comes back. */
  retryCause: string;
  needsBrowser?: boolean;
}
