import { hostEnvFor, LAYERINGS, workspaceFixture } from '@andon/testing';
import type { Workspace } from '../workspace';
import { runCheck } from './run-check';

const xml = (name: string): string => `<testsuite><testcase name="${name}"/></testsuite>`;
const FILES = {
  'shop/out/committed.xml': xml('committed'),
  'shop/plain.xml': xml('adds'),
  'shop/marked.xml': `\uFEFF${xml('adds')}\r\n`,
};

describe.each(LAYERINGS)("an entry's report, by %s", (layering) => {
  let workspace: Workspace;
  beforeAll(async () => {
    const setup = ['cp shop/plain.xml shop/out/setup.xml'];
    workspace = await (await workspaceFixture(FILES, { setup, hostEnv: hostEnvFor(layering) })).open();
  });
  afterAll(() => workspace.close());
  const check = (run: string) =>
    runCheck(workspace, { run, cwd: 'shop', report: './out/*.xml' }, { timeoutMs: 60_000 });

  it.each([
    ['nothing', 'true'],
    ['a link', 'ln -s ../plain.xml out/link.xml'],
    ['a pipe', 'mkfifo out/pipe.xml'],
    ['an old file that was moved', 'mv out/setup.xml out/moved.xml'],
  ])('is missing where the command wrote %s', async (_, run) => {
    const message = 'The command wrote no file that matches `./out/*.xml`, which is its `report`.';
    expect(await check(run)).toMatchObject({ exitCode: 0, report: { tests: [], broken: [{ message }] } });
  });

  it.each([
    ['plain text', 'cp plain.xml out/new.xml'],
    ['a byte-order mark', 'cp marked.xml out/new.xml'],
    ['UTF-16', 'iconv -t UTF-16 plain.xml >out/other.xml'],
  ])('is only what this command wrote, with %s', async (_, run) => {
    expect((await check(run)).report).toMatchObject({ tests: [{ id: 'adds' }], broken: [], isPartial: false });
  });

  it('is refused unread where it is too large', async () => {
    const { report } = await check('truncate -s 513M out/huge.xml');
    expect(report).toMatchObject({ tests: [], broken: [{ message: expect.stringContaining('512 MB') }] });
  });
});
