import { readdirSync } from 'node:fs';
import { TICKET_SOURCES, WEBHOOKS } from './sources';

it('lists every folder of adapters/', () => {
  const folders = readdirSync(new URL('adapters', import.meta.url));
  expect(TICKET_SOURCES.map(({ name }) => name).sort()).toEqual(folders.sort());
});

it.each([
  ['kind of task', ['notice', 'fault', ...TICKET_SOURCES.flatMap(({ taskKinds }) => taskKinds)]],
  ['webhook', WEBHOOKS.map(({ name }) => name)],
  ['setting', TICKET_SOURCES.flatMap(({ settings = {} }) => Object.keys(settings))],
])('gives each %s one owner', (_what, names) => {
  expect(names).toEqual([...new Set(names)]);
});
