import type { Notice, Run } from '@andon/run';

export const MOST_QUESTIONS = 10;

/** The message in which the run's present stop was told. */
export const questionOf = ({ notices, halt }: Run): Notice | undefined =>
  notices.find((notice) => notice.to === 'origin' && notice.halt === halt);

/** A bot that answers every comment could otherwise keep a run going for ever. */
export const takesReplies = ({ notices, halt = 0 }: Run): boolean =>
  notices.filter((notice) => notice.to === 'origin' && notice.halt < halt).length < MOST_QUESTIONS;

/** "I'll take it from here" must not start a third repair. */
export const needsMention = ({ stop }: Run): boolean => stop?.reason.code === 'repairs_exhausted';
