import type { RunView } from '@andon/protocol';

/** Whether the run moves on without a person. */
export const isActive = ({ status }: RunView): boolean => ['queued', 'running', 'paused'].includes(status);
