import type { RunView } from '@andon/protocol';
import { colors, print, printJson } from '../terminal/output';
import { nextCommand, summary } from '../terminal/summary';
import { isActive } from './active';

/** How `answer` and `retry` end. A run may stop again at once, and then the reason is shown. */
export function reportRecorded(run: RunView, json: boolean | undefined): void {
  if (json) return printJson(run);
  const next = nextCommand(run);
  print(
    ...(isActive(run) ? [`${run.id} goes on.`] : summary(run, false)),
    ...(next ? [`Next: ${colors.bold(next)}`] : []),
  );
}
