import { createSite, git, type Site, TICKET } from '@andon/testing';
import { chmodSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { andonWith } from './observe';

let site: Site;
let shop: string;
beforeAll(async () => {
  site = await createSite();
  shop = site.repo();
});
afterEach(() => void site.configure({}));
afterAll(() => site.close());

async function expectRefusal(message: RegExp, args: string[], env = {}) {
  const { exitCode, stdout, stderr } = await andonWith(site, { cwd: shop, env }, 'run', ...args);
  expect(stderr).toMatch(message);
  expect({ exitCode, stdout, lines: stderr.split('\n').length }).toEqual({ exitCode: 2, stdout: '', lines: 1 });
  expect(site.model.requests).toEqual([]);
  expect(existsSync(join(site.root, 'home/servers'))).toBe(false);
}

describe('run refuses, in one message and before any stack starts,', () => {
  it.each([
    ['no ticket', [], /no ticket.*--file/],
    ['an empty ticket', [' \n'], /ticket is empty/],
    ['a ticket without quotes', ['fix', 'the', 'total'], /3 arguments.*quotes/],
    ["a file's name as the ticket", ['package.json'], /--file package\.json/],
    ["a URL that is no issue's", ['https://example.com/tickets/7'], /URL.*--file/],
    ['two tickets', [TICKET, '--file', 'package.json'], /twice/],
    ['a missing ticket file', ['--file', 'gone.md'], /gone\.md does not exist/],
    ['a folder as the ticket', ['--file', 'src'], /is a folder/],
    ['an endless ticket', ['--file', '/dev/zero'], /over 256 kB/],
    ['a missing folder', [TICKET, '--repo', 'gone'], /gone/],
    ['an unknown base', [TICKET, '--base', 'nowhere'], /nowhere/],
    ['an unknown workflow', [TICKET, '--workflow', 'hasty'], /hasty.*standard/],
    ['an unknown project', [TICKET, '--project', 'constructor'], /no project "constructor"/],
    ['a reference that is too long', [TICKET, '--ref', 'x'.repeat(101)], /--ref/],
  ])('%s', (_, args, message) => expectRefusal(message, args));

  it('a ticket one byte over the limit', () =>
    expectRefusal(/over 256 kB/, ['--file', site.file('long.md', 'x'.repeat(256 * 1024 + 1))]));

  it('a ticket that is not UTF-8', async () => {
    writeFileSync(join(site.root, 'wide.md'), Buffer.from(`\ufeff${TICKET}`, 'utf16le'));
    await expectRefusal(/Save it as UTF-8/, ['--file', join(site.root, 'wide.md')]);
  });

  it('a folder that is not a repository', () =>
    expectRefusal(/not .*git repository/, [TICKET, '--repo', dirname(site.file('plain/a.txt', ''))]));

  it('a repository without commits', async () => {
    const folder = join(site.root, 'new');
    mkdirSync(folder);
    git(folder, 'init');
    await expectRefusal(/no commit/, [TICKET, '--repo', folder]);
  });

  it('an invalid andon.yaml', () =>
    expectRefusal(/andon\.yaml:2: .*verfy/, [TICKET, '--repo', site.repo({ 'andon.yaml': 'setup: []\nverfy: []\n' })]));

  it('an andon.yml, whose limits would not apply', () =>
    expectRefusal(/Rename it/, [TICKET, '--repo', site.repo({ 'andon.yaml': null, 'andon.yml': 'setup: []\n' })]));

  it('an invalid config.yaml', async () => {
    site.file('home/config.yaml', 'executor: anthropic\nlimits: [\n');
    await expectRefusal(/config\.yaml:\d+: /, [TICKET]);
  });

  it('an invalid workflow file', () =>
    expectRefusal(/flow\.md:\d+: /, [TICKET, '--workflow', site.file('flow.md', 'No graph here.\n')]));

  it('a project with several repositories', async () => {
    site.configure({ projects: { shop: { repositories: [{ url: shop }, { url: site.repo() }] } } });
    await expectRefusal(/2 repositories.*--repo/, [TICKET, '--project', 'shop']);
  });

  it('missing model credentials', () => expectRefusal(/ANTHROPIC_API_KEY/, [TICKET], { ANTHROPIC_API_KEY: undefined }));

  it('a sandbox that does not work', async () => {
    const bwrap = site.file(
      'broken/bwrap',
      '#!/bin/sh\necho "bwrap: No permissions to create a namespace" >&2\nexit 1\n',
    );
    chmodSync(bwrap, 0o755);
    await expectRefusal(/namespace/, [TICKET], { PATH: `${dirname(bwrap)}:${site.env.PATH}` });
  });

  it('a remote API without a token', () => expectRefusal(/ANDON_TOKEN/, [TICKET], { ANDON_URL: site.model.url }));

  it('a remote address that is not Andon', () =>
    expectRefusal(/Check ANDON_URL/, [TICKET], { ANDON_URL: site.model.url, ANDON_TOKEN: 'any' }));

  it('a home that is a file', () => expectRefusal(/ANDON_HOME/, [TICKET], { ANDON_HOME: site.file('a-file', '') }));
});

it.each([
  ['up --detach', '2.25.1', '2.34'],
  ['service coder', '2.25.1', '2.34'],
  ['service delivery', '2.34.1', '2.38'],
])('%s refuses git %s, and asks for %s', async (command, version, needed) => {
  const old = site.file('old/git', `#!/bin/sh\necho git version ${version}\n`);
  chmodSync(old, 0o755);
  const env = { PATH: `${dirname(old)}:${site.env.PATH}` };
  const { exitCode, stderr } = await andonWith(site, { env }, ...command.split(' '));
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(`needs ${needed} or later`)]);
});
