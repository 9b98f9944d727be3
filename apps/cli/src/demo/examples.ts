import type { Script } from '@andon/scripted-model';
import { CSV_SCRIPT } from './script';
import { FILES, TICKET } from './example';
import { UI_FILES, UI_TICKET } from './ui-example';
import { UI_SCRIPT } from './ui-script';

export interface Example {
  ticket: string;
  files: Record<string, string>;
  script: Script;
  /** Why the first attempt comes back. */
  setback: string;
  needsBrowser: boolean;
}

export const EXAMPLES = {
  csv: {
    ticket: TICKET,
    files: FILES,
    script: CSV_SCRIPT,
    setback: 'the first fix broke a test and was sent back',
    needsBrowser: false,
  },
  ui: {
    ticket: UI_TICKET,
    files: UI_FILES,
    script: UI_SCRIPT,
    setback: 'the first passed its tests, but its button could not be clicked',
    needsBrowser: true,
  },
} satisfies Record<string, Example>;
