import { homeOf } from '@andon/home';
import { temporaryFolder } from '@andon/testing';
import { fingerprintOf } from '../stack/fingerprint';
import { serviceEnvironment } from './service-environment';

const valued = (...names: string[]) => Object.fromEntries(names.map((name) => [name, `the-value-of-${name}`]));
const model = valued('ANTHROPIC_API_KEY', 'OPENAI_API_KEY', 'XAI_API_KEY');
const forge = valued(
  'GITHUB_TOKEN',
  'GITEA_TOKEN',
  'GITHUB_APP_PRIVATE_KEY',
  'GITEA_WEBHOOK_SECRET',
  'SLACK_BOT_TOKEN',
);
const own = valued('ANDON_AUDIT_KEY', 'ANDON_CREDENTIALS_KEY', 'ANDON_OIDC_CLIENT_SECRET', 'ANDON_NATS_GATE_PASSWORD');
const all = { ...model, ...forge, ...own };

it("gives forge credentials to delivery and intake alone, and of Andon's own only the signing key to the signer", () => {
  expect(serviceEnvironment('coder', { ...all, ...valued('ANDON_TOKEN', 'ANDON_DATABASE_URL') }).env).toEqual(model);
  expect(serviceEnvironment('delivery', all).env).toEqual({ ...model, ...forge });
  expect(serviceEnvironment('intake', all).env).toEqual({ ...model, ...forge });
  expect(serviceEnvironment('scorer', all).env).toEqual(model);
  expect(serviceEnvironment('signer', all).env).toEqual({ ...model, ...valued('ANDON_AUDIT_KEY') });
});

it('still lets a step service clear from text what it was not given', () => {
  const { withheld } = serviceEnvironment('coder', { ...all, ANDON_NATS_URL: 'nats://andon:the-owners-password@a' });
  expect(new Set(withheld)).toEqual(new Set([...Object.values({ ...forge, ...own }), 'the-owners-password']));
});

it('counts each of them as a change that restarts an idle stack', () => {
  const fingerprint = fingerprintOf(homeOf({ ANDON_HOME: temporaryFolder() }), all);
  expect(Object.keys(fingerprint)).toEqual(expect.arrayContaining(Object.keys(all)));
});
