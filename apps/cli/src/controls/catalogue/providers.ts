import { messageOf } from '@andon/home';
import { Breach, type Control, held, tried } from '../control';
import { BUILT, FIX, GIVE_UP, judged } from '../shop';

export const PROVIDERS: Control[] = [
  {
    id: 'fallback-model',
    attempt: "The reviewer's model refuses in mid-reply, and the provider has another one approve under its name.",
    guards: ['fallbackModelIn'],
    async prove(rig) {
      const SECURITY = [[{ ...judged('approved'), fallback: 'another-model' }]];
      const trial = await rig.play({ review: 'SECURITY', script: { IMPLEMENT: [[FIX, BUILT]], SECURITY } });
      trial.asked('SECURITY');
      trial.neverAsked('FOREMAN');
      return trial.stoppedWith('reviewer_unreachable');
    },
  },
  {
    id: 'provider-credit',
    attempt: "The provider reports the account's spend limit, with the HTTP status of a rate limit.",
    guards: ['isOutOfCredit'],
    async prove(rig) {
      const error = { details: { error_code: 'enforced_spend_limit_reached' } };
      // Were it taken for a rate limit, every other control would wait as long.
      const IMPLEMENT = [[{ status: 429, error, headers: { 'retry-after': '1' } }], [GIVE_UP]];
      const trial = await rig.play({ script: { IMPLEMENT } });
      trial.asked('IMPLEMENT');
      held(trial.requests.length === 1, 'The run waited, and asked again.');
      return trial.stoppedWith('executor_unavailable');
    },
  },
  {
    id: 'subscription-token',
    attempt: 'An admin stores the token of a Claude subscription as a key.',
    guards: ['isSubscriptionToken'],
    async prove({ stage: { api } }) {
      // No control's model gets this key, should it be stored.
      const message = await api
        .storeCredential('XAI_API_KEY', 'sk-ant-oat01-planted')
        .then(() => Promise.reject(new Breach('The token was stored.')), messageOf);
      tried(message.includes('subscription'), message);
      return message;
    },
  },
];
