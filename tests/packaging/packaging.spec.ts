import { packageRoot } from '@andon/home';
import { execa } from 'execa';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { homedir, tmpdir, userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { programsFolder } from '../../infra/bootstrap/path.js';

const installTimeoutMs = 1_200_000;

// The environment of a user's shell: nothing that this checkout's npm added.
const shell = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|ANDON_|INIT_CWD)/.test(name))),
  PATH: process.env.PATH.split(':')
    .filter((folder) => !folder.includes('node_modules'))
    .join(':'),
};

let scratch;
let source;

function run(cwd, [program, ...args], env = {}) {
  return execa(program, args, { cwd, env: { ...shell, ...env }, extendEnv: false, stdin: 'ignore' });
}

/** A repository that holds the working tree as it is now, committed or not. */
async function copyCheckout(target) {
  const { stdout } = await run(packageRoot, ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of stdout.split('\0').filter((path) => path && existsSync(join(packageRoot, path)))) {
    cpSync(join(packageRoot, file), join(target, file));
  }
  const git = ['git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], ['commit', '--no-verify', '-m', 'Andon']])
    await run(target, [...git, ...args]);
}

async function installGlobally(name, ...args) {
  const prefix = join(scratch, name);
  await run(scratch, ['npm', 'install', '--global', '--prefix', prefix, '--prefer-offline', ...args]);
  const andon = join(prefix, 'bin', 'andon');
  expect(realpathSync(andon)).toBe(join(prefix, 'lib/node_modules/andon/bin/andon.js'));
  return andon;
}

async function expectDemo(command, env = {}) {
  const home = { ANDON_HOME: mkdtempSync(join(scratch, 'home-')), ...env };
  try {
    const { stdout, stderr } = await run(scratch, [...command, 'demo'], home);
    expect(stdout + stderr).toMatch(/scripted/i);
    expect(stdout + stderr).toMatch(/ready/i);
  } finally {
    await run(scratch, [...command, 'down'], home);
  }
}

/** Runs what follows as an ordinary user, on a system whose PostgreSQL and nats-server are hidden. */
function withoutServers() {
  const hiddenFolders = [
    '/usr/lib/postgresql',
    '/usr/share/postgresql',
    ...[homedir(), userInfo().homedir].map((home) => programsFolder(home)),
  ];
  const hiddenFiles = [
    ...shell.PATH.split(':').flatMap((folder) => [join(folder, 'postgres'), join(folder, 'nats-server')]),
  ]
    .filter((file) => existsSync(file))
    .map((file) => realpathSync(file));
  return [
    ...['bwrap', '--unshare-user', '--uid', '65534', '--gid', '65534', '--dev-bind', '/', '/'],
    ...hiddenFiles.flatMap((file) => ['--ro-bind', '/dev/null', file]),
    ...hiddenFolders.filter((folder) => existsSync(folder)).flatMap((folder) => ['--tmpfs', folder]),
  ];
}

beforeAll(async () => {
  scratch = realpathSync(mkdtempSync(join(tmpdir(), 'andon-packaging-')));
  source = join(scratch, 'source');
  await copyCheckout(source);
});

afterAll(() => rmSync(scratch, { recursive: true, force: true }), installTimeoutMs);

describe('installed from npm pack', () => {
  let andon;

  beforeAll(async () => {
    await run(source, ['npm', 'pack', '--pack-destination', scratch]);
    andon = await installGlobally(
      'packed',
      join(
        scratch,
        readdirSync(scratch).find((name) => name.endsWith('.tgz')),
      ),
    );
  }, installTimeoutMs);

  test('holds no source, spec or development package', () => {
    const installed = dirname(dirname(realpathSync(andon)));
    const files = readdirSync(installed, { recursive: true });
    expect(files).toEqual(expect.arrayContaining(['LICENSE', 'dist/main.js', 'library']));
    expect(files.filter((file) => file.endsWith('.ts') && !file.startsWith('node_modules/'))).toEqual([]);
    expect(files).toEqual(expect.arrayContaining(['dist/hooks/node/main.cjs', 'dist/hooks/python/andon_tests.py']));
    expect(files).not.toContain('node_modules/jest');
    expect(files).toContain('library/evals/reviewer/go-typed-nil-error.yaml');
  });

  test('runs the demo', () => expectDemo([andon]), installTimeoutMs);

  test(
    'unpacks the servers for an ordinary user who lacks them, and runs the demo on those',
    async () => {
      const env = { HOME: join(scratch, "user's home") };
      mkdirSync(env.HOME);
      // `doctor` also reports that there is no model, so its exit code says nothing about the programs.
      const doctor = await run(scratch, [...withoutServers(), andon, 'doctor', '--install'], env).catch(
        (error) => error,
      );
      expect(doctor.stderr).toMatch(/Unpacking packages.*postgresql-\d+.*nats-server/s);
      await expectDemo([...withoutServers(), andon], env);
    },
    installTimeoutMs,
  );
});

test(
  'installed from a git URL, runs the demo',
  async () => {
    await expectDemo([await installGlobally('cloned', '--install-links', `git+${pathToFileURL(source)}`)]);
  },
  installTimeoutMs,
);
