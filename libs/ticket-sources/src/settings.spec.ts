import { parseConfig } from '@andon/library';
import { describeProblems } from '@andon/settings';

function said(text: string) {
  const parsed = parseConfig({ name: 'config.yaml', text });
  return parsed.ok ? 'accepted' : describeProblems(parsed.problems);
}
const project = (keys: string, repositories = '{ url: u, github: acme/shop }') =>
  `projects:\n  shop: { repositories: [${repositories}], ${keys} }\n`;

it('has delivery off, and polls every ten minutes, unless told otherwise', () => {
  expect(parseConfig({ name: 'config.yaml', text: project('label: go') }).value).toMatchObject({
    pollMinutes: 10,
    projects: { shop: { delivery: false } },
  });
});

it.each([
  [project('delivery: true'), 'accepted'],
  [project('delivery: true', '{ url: u }'), 'needs `github: OWNER/NAME`'],
  [project('', '{ url: u, github: acme/.. }'), 'must be an owner and a name'],
  [project('', '{ url: u, github: ../shop }'), 'must be an owner and a name'],
  [project('', '{ url: u, gitea: acme/shop }'), 'needs the server'],
  [project('', '{ url: u, github: a/b }, { url: v, github: A/B }'), 'listed twice'],
  [project('schedules: { tidy: { cron: "0 6 * * 1", ticket: Tidy } }'), 'accepted'],
  [project('schedules: { tidy: { cron: weekly, ticket: Tidy } }'), 'cron pattern'],
  [project('schedules: { tidy: { cron: "0 6 * * 1", ticket: Tidy, timezone: Nowhere } }'), 'timezone'],
  [project('schedules: { tidy: { cron: "0 6 * * 1", ticket: Tidy } }', '{ url: u }, { url: v }'), 'needs `repository`'],
  ['slack: { channels: { C1: { project: shop } } }', 'must be one of `projects`'],
  [project('', '{ url: u, github: a/b, gitea: a/b }'), 'names both github and gitea'],
  ['faults: {}', 'must name one repository'],
])('says of %j: %s', (text, cause) => {
  expect(said(text)).toContain(cause);
});

it('refuses a token in a URL without repeating it', () => {
  const message = said(project('', '{ url: "https://x:hunter2hunter2@example.com/a.git" }'));
  expect(message).toContain('must not hold a login');
  expect(message).not.toContain('hunter2');
});
