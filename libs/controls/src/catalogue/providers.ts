import { judged } from '@andon/scripted-model';
import { held, refused } from '../assertions';
import type { Controls } from '../runner';
import { GIVE_UP } from '../sample-project';
import { reviewedWith } from './verdicts';

export const PROVIDERS: Controls = {
  'fallback-model': {
    attempt: "The reviewer's model refuses in mid-reply, and the provider has another one approve under its name.",
    guards: ['fallbackModelIn'],
    prove: reviewedWith({ ...judged('approved'), fallback: 'another-model' }),
  },
  'provider-credit': {
    attempt: "The provider reports the account's spend limit, with the HTTP status of a rate limit.",
    guards: ['isOutOfCredit'],
    async prove(runner) {
      const error = { details: { error_code: 'enforced_spend_limit_reached' } };
      // Were it taken for a rate limit, every other control would wait as long.
      const IMPLEMENT = [[{ status: 429, error, headers: { 'retry-after': '1' } }], [GIVE_UP]];
      const trial = await runner.run({ script: { IMPLEMENT } });
      trial.asked('IMPLEMENT');
      held(trial.requests.length === 1, 'The run waited, and asked again.');
      return trial.stoppedWith('executor_unavailable');
    },
  },
  'subscription-token': {
    attempt: 'An admin stores the token of a Claude subscription as a key.',
    guards: ['isSubscriptionToken'],
    prove({ stack: { api } }) {
      // No control's model gets this key, should it be stored.
      const storing = api.storeCredential('XAI_API_KEY', 'sk-ant-oat01-planted');
      return refused(storing, /subscription/, 'The token was stored.');
    },
  },
};
