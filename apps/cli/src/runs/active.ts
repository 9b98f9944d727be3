/** Whether the run moves on without a person. */
export const isActive = ({ status }: { status: string }): boolean => ['queued', 'running', 'paused'].includes(status);
