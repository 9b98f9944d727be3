import { createSite, git, judged, TICKET, totalWith, type Site } from '@andon/testing';
import { readFileSync } from 'node:fs';

let site: Site;
let repo: string;
let patch: string;
beforeAll(async () => {
  site = await createSite();
  repo = site.repo();
  site.file(`${repo}/src/cart.js`, totalWith('item.price * item.quantity'));
  patch = site.file('fix.diff', `${git(repo, 'diff')}\n`);
  git(repo, 'checkout', '.');
});
afterAll(() => site.close());

it('verifies, reviews and gates a patch that an editor saved with CRLF, and asks no writer', async () => {
  const saved = site.file('saved.diff', `\uFEFF${readFileSync(patch, 'utf8').replaceAll('\n', '\r\n')}`);
  const run = await site.run(repo, {}, '--workflow', 'review', '--patch', saved);
  expect(run).toMatchObject({ status: 'ready', attempts: 0, files: ['src/cart.js'] });
  expect(site.model.requests.map(({ role }) => role)).toEqual(['SECURITY', 'FOREMAN']);
  expect(`${git(repo, 'show', `${run.branch}:src/cart.js`)}\n`).toBe(totalWith('item.price * item.quantity'));
});

it('hands requested changes to a person', async () => {
  const run = await site.run(
    repo,
    { SECURITY: [[judged('changes_requested', 'It overflows.')]] },
    '--workflow',
    'review',
    '--patch',
    patch,
  );
  expect(run).toMatchObject({ status: 'needs_human', reviewedCommit: null });
});

it.each([
  [['--workflow', 'review'], 'Give one with --patch'],
  [['--workflow', 'review', '--patch', '/dev/null'], 'does not apply'],
])('refuses %j', async (options, cause) => {
  expect(await site.andon('run', TICKET, '--repo', repo, ...options)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(cause),
  });
});
