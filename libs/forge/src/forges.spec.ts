import { readdirSync } from 'node:fs';
import { FORGES, parseIssueUrl } from './forges';
import { webUrlOf } from './rest/addresses';

const servers = { github: { apiUrl: 'https://api.github.com' }, gitea: { url: 'https://example.com/git' } };

it('lists every folder of adapters/', () => {
  const folders = readdirSync(new URL('adapters', import.meta.url));
  expect(FORGES.map(({ name }) => name).sort()).toEqual(folders.sort());
});

it.each([
  ['https://api.github.com', 'https://github.com'],
  ['https://api.acme.ghe.com', 'https://acme.ghe.com'],
  ['https://api.example.com/api/v3', 'https://api.example.com'],
  ['https://example.com/git/api/v1', 'https://example.com/git'],
])('finds the pages of %s', (apiUrl, webUrl) => {
  expect(webUrlOf({ apiUrl })).toBe(webUrl);
});

it.each([
  ['https://GitHub.com/acme/shop/issues/12/?a=b#c', 'github'],
  ['https://example.com/git/acme/shop/issues/12', 'gitea'],
])('reads %s', (url, forge) => {
  expect(parseIssueUrl(servers, url)).toMatchObject({ repository: { forge, name: 'acme/shop' }, number: 12 });
});

it.each([
  '',
  'https://github.com.example.com/acme/shop/issues/1',
  'http://github.com/acme/shop/issues/1',
  'https://github.com/acme/a%2Fb/issues/1',
  'https://github.com/acme/shop/pull/1',
  'https://github.com/acme/shop/issues/0',
])('does not take %j for an issue', (url) => {
  expect(parseIssueUrl(servers, url)).toBeUndefined();
});
