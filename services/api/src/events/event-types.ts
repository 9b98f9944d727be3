import { EVENT_DATA_SCHEMAS } from '@andon/run';
import picomatch from 'picomatch';
import { ApiError } from '../http/api-error';

const RUN_TYPES = Object.keys(EVENT_DATA_SCHEMAS);

/** A follower with a mistyped filter would wait for ever, and take the silence for good news. */
export function checkTypes(patterns: string | undefined): void {
  for (const pattern of patterns?.split(',') ?? []) {
    const words = pattern.split('.');
    if (words.length > 2 || words.includes('') || (words.length < 2 && !pattern.includes('*'))) {
      const message = `No event has the type ${pattern}. A type is two words, such as run.escalated or guard.*`;
      throw new ApiError(400, 'unknown_type', message);
    }
    const family = RUN_TYPES.filter((type) => type.startsWith(`${words[0]}.`));
    if (family.length > 0 && !family.some((type) => picomatch.isMatch(type, pattern))) {
      throw new ApiError(400, 'unknown_type', `No event has the type ${pattern}. There are ${family.join(', ')}.`);
    }
  }
}
