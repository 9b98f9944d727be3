import { allowedSlackMessage, plainSlackText } from './requests';
import type { SlackConfig } from './settings';

const config = { slack: { channels: { G1: { project: 'shop' } } } } as unknown as SlackConfig;
const WORKSPACE = { team_id: 'T1', enterprise_id: null };
const ORGANISATION = { team_id: null, enterprise_id: 'E1', is_enterprise_install: true };

it('takes nothing from an empty delivery', () => expect(allowedSlackMessage(config, {})).toBeUndefined());

it.each([
  ['a member', WORKSPACE, false, 'T1', true],
  ['a member whose team is null', WORKSPACE, false, null, true],
  ["another workspace's member", WORKSPACE, false, 'T2', false],
  ['a member, to an app of the whole organisation', ORGANISATION, false, 'T1', true],
  ['a member of a sister workspace', { team_id: 'T1', enterprise_id: 'E1' }, false, 'T2', true],
  ["the organisation's member in a shared channel", ORGANISATION, true, 'E1', true],
  ['a stranger in a shared channel', ORGANISATION, true, 'T9', false],
  ['someone of no known team in a shared channel', ORGANISATION, true, null, false],
])('judges a reply in a private channel by %s', (_name, authorization, isShared, team, isTaken) => {
  const event = { type: 'message', channel_type: 'group', channel: 'G1', user: 'U1', ts: '2.0', thread_ts: '1.0' };
  const payload = {
    ...{ team_id: null, authorizations: [authorization], is_ext_shared_channel: isShared },
    event: { ...event, team, text: 'The blue ones.' },
  };
  expect(allowedSlackMessage(config, payload)?.text).toBe(isTaken ? 'The blue ones.' : undefined);
});

it('reads a message as it was typed', () => {
  expect(plainSlackText('<@U1>: see <https://a.example|a.example>, <https://b.example|this> &amp;lt; &lt;b&gt;')).toBe(
    'see https://a.example, this (https://b.example) &lt; <b>',
  );
});
