// Writes the fixture of the built release: npm run jest -- --testMatch '**/formats/record.ts'
// It overwrites nothing, so until that release is out, delete its two files first.
import { packageRoot, version } from '@andon/home';
import { breakTotal, createSite, eventually, judged, fixTotal, TICKET, triaged, write, wrote } from '@andon/testing';
import { execa } from 'execa';
import { readFileSync, writeFileSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { KEYS } from './keys';

const REPOSITORY = 'https://git.example.com/shop.git';
// Events name the worker's host.
const RENAME_HOST = `require('os').hostname = () => 'worker'; require('module').syncBuiltinESMExports();`;

it('records a run of each kind, and the database that holds them', async () => {
  const site = await createSite({}, KEYS);
  try {
    Object.assign(site.env, {
      NODE_OPTIONS: `--require ${site.file('rename-host.cjs', RENAME_HOST)}`,
      GIT_CONFIG_COUNT: '1',
      GIT_CONFIG_KEY_0: `url.${site.repo()}.insteadOf`,
      GIT_CONFIG_VALUE_0: REPOSITORY,
    });
    const made = [
      await site.json('token', 'create', 'auditor', '--role=viewer', '--days=3650'),
      await site.json('credentials', 'set', 'XAI_API_KEY', '--file', site.file('key', 'a-key-that-opens-nothing')),
    ];
    expect(made).toMatchObject([{ exitCode: 0 }, { exitCode: 0 }]);
    const ended = [
      await site.run(REPOSITORY, {
        IMPLEMENT: [
          [...breakTotal(), wrote()],
          [...fixTotal(), wrote()],
        ],
      }),
      await site.run(REPOSITORY, { FOREMAN: [[judged('needs_human', 'Is the price net?')]] }),
      await site.run(REPOSITORY, { IMPLEMENT: [[write('README.md', 'More.\n'), wrote()]] }),
      await site.run(REPOSITORY, { TRIAGE: [[triaged('needs_information')]] }),
    ];
    site.play();
    await site.resume('answer', ended[3]!.id, 'Every cart.');
    await site.json('cancel', ended[2]!.id);
    site.play({ TRIAGE: [[{ hang: true }]] });
    const open = await site.json('run', TICKET, '--repo', REPOSITORY, '--detach');
    await eventually(
      async () => (await site.json('show', open.id)).steps.find(({ node }) => node === 'triage')?.startedAt,
    );

    const runs = [];
    for (const { id } of [...ended, open]) runs.push({ ...(await site.json('show', id)), exitCode: undefined });
    const { databaseUrl } = JSON.parse(readFileSync(join(site.root, 'home/stack/stack.json'), 'utf8'));
    const options = ['--no-owner', '--no-acl', '--inserts', '--exclude-table-data=step_role'];
    const dump = (await execa('pg_dump', [...options, databaseUrl])).stdout.replace(/^\\(un)?restrict .*\n/gm, '');

    const stored = dump.replace(/\\x([0-9a-f]+)/g, (_, hex) => Buffer.from(hex, 'hex').toString());
    for (const local of [site.root, packageRoot, `${tmpdir()}/andon`, `${hostname()}-`])
      expect(stored).not.toContain(local);
    const name = join(packageRoot, 'tests/fleet/formats', version);
    writeFileSync(`${name}.sql`, dump, { flag: 'wx' });
    writeFileSync(`${name}.json`, `${JSON.stringify(runs, null, 2)}\n`, { flag: 'wx' });
  } finally {
    await site.close();
  }
}, 300_000);
