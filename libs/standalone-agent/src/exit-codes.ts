import { Refusal } from '@andon/home';

export const AGENT_EXIT = { failed: 1, timedOut: 2, cannotStart: 3, wrongModel: 4, usage: 5, limited: 6 } as const;

export const badArguments = (message: string): Refusal => new Refusal('bad_usage', message, AGENT_EXIT.usage);
