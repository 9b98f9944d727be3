import { temporaryFolder, writeFiles } from '@andon/testing';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { SANDBOX_ADAPTERS } from '../adapters/adapters';
import { type Command, SandboxUnavailableError, type RunOptions } from '../index';

describe.each(SANDBOX_ADAPTERS)('$name', (adapter) => {
  const SECRET = 'planted-secret-5f1c';

  function create(hostEnv: NodeJS.ProcessEnv = {}, settings = {}) {
    const folder = temporaryFolder();
    const sandbox = adapter.create({
      hostEnv: { PATH: process.env.PATH, HOME: temporaryFolder(), ...hostEnv },
      settings: { mounts: [], env: [], ...settings },
    });
    const run = (script: string, command: Partial<Command> = {}, options: Partial<RunOptions> = {}) =>
      sandbox.run(
        { argv: ['sh', '-c', script], timeoutMs: 60_000, ...command },
        { mounts: [{ kind: 'write', from: folder, at: '/workspace' }], ...options },
      );
    return { folder, sandbox, run };
  }

  describe('a command', () => {
    it('gets its input and folder, and gives its output and exit code', async () => {
      const { folder, run } = create();
      writeFiles(folder, { 'sub/a': '' });
      const result = await run('pwd; wc -c; echo oops >&2; exit 3', { cwd: 'sub', stdin: 'x'.repeat(300_000) });
      expect(result).toMatchObject({
        exitCode: 3,
        stdout: '/workspace/sub\n300000\n',
        stderr: 'oops\n',
        timedOut: false,
      });
    });

    it.each<[string, Partial<Command>]>([
      ['is empty', { argv: [] }],
      ['does not exist', { argv: ['no-such-program'] }],
      ['names a missing folder', { cwd: 'missing' }],
      ['holds a NUL', { argv: ['echo', 'a\0b'] }],
      ['has an overlong argument', { argv: ['echo', 'x'.repeat(200_000)] }],
      ['dies of a signal', { argv: ['sh', '-c', 'kill -9 $$'] }],
      ['was aborted before it started', { signal: AbortSignal.abort() }],
    ])('fails, and the sandbox does not, when it %s', async (_, command) => {
      expect((await create().run('true', command)).exitCode).toBeGreaterThan(125);
    });

    it('need not read its input', async () => {
      expect((await create().run('true', { stdin: 'x'.repeat(5_000_000) })).exitCode).toBe(0);
    });

    it('keeps the start and the end of long output', async () => {
      const result = await create().run('echo start; head -c 50000000 /dev/zero; echo end', { maxOutputBytes: 100 });
      expect(result.stdout).toMatch(/^start\n[^]{100,140}end\n$/);
      expect(result.omittedBytes).toBe(50_000_010 - 100);
    });

    it('is stopped even when its time is up before the sandbox has started', async () => {
      expect(await create().run('sleep 100', { timeoutMs: 0 })).toMatchObject({ timedOut: true, exitCode: 137 });
    });

    it.each(['exit', 'timeout', 'abort'])('takes a grandchild that ignores SIGTERM with it on %s', async (ending) => {
      const { folder, run } = create();
      const log = join(folder, 'log');
      const grandchild = `setsid sh -c 'trap "" TERM HUP; while :; do echo >>log; sleep 0.01; done' >/dev/null 2>&1 &`;
      const controller = new AbortController();
      const running = run(
        `${grandchild} until [ -s log ]; do sleep 0.01; done; ${ending === 'exit' ? '' : 'sleep 100'}`,
        {
          signal: controller.signal,
          timeoutMs: ending === 'timeout' ? 2000 : 60_000,
        },
      );
      while (!existsSync(log)) await setTimeout(10);
      if (ending === 'abort') controller.abort();
      expect(await running).toMatchObject({ exitCode: ending === 'exit' ? 0 : 137, timedOut: ending === 'timeout' });
      const size = readFileSync(log).length;
      await setTimeout(200);
      expect(readFileSync(log)).toHaveLength(size);
    });

    it('is not started with a variable that holds a NUL', async () => {
      await expect(create().run('true', {}, { env: { A: 'a\0--chdir\0/' } })).rejects.toThrow(SandboxUnavailableError);
    });

    it('is not started without a folder that the operator mounts', async () => {
      const { run } = create({}, { mounts: [join(temporaryFolder(), 'missing')] });
      await expect(run('true')).rejects.toThrow(/sandbox\.mounts/);
    });
  });

  describe('isolation', () => {
    it("shows only the host's variables that the operator names", async () => {
      const { run } = create({ API_TOKEN: SECRET, WANTED: 'yes' }, { env: ['WANTED', 'UNSET'] });
      const { stdout } = await run('env; cat /proc/*/environ /proc/*/cmdline');
      expect(stdout).toContain('WANTED=yes');
      expect(stdout).not.toContain(SECRET);
    });

    it("hides the host's home and Andon's, even below a mounted folder", async () => {
      const top = temporaryFolder();
      writeFiles(top, { 'home/.ssh/key': SECRET, 'andon/token': SECRET, 'data/public': 'public' });
      const homes = { HOME: join(top, 'home'), ANDON_HOME: join(top, 'andon') };
      const script = `find ${top} -type f -exec cat {} +`;
      expect((await create(homes).run(script)).stdout).toBe('');
      expect((await create(homes, { mounts: [top] }).run(script)).stdout).toBe('public');
    });

    it('shows no account of the host, and gives no capability', async () => {
      const { stdout } = await create().run('cat /etc/passwd; ls /etc /etc/ssl; grep ^Cap /proc/self/status');
      expect(stdout).not.toMatch(/root:|shadow|ssh|private|npmrc/);
      expect(stdout.match(/^Cap\w+:\t0+$/gm)).toHaveLength(5);
    });

    it('hides a process of the host', async () => {
      const host = spawn('sleep', ['987654']);
      try {
        const { stdout } = await create().run('cat /proc/[0-9]*/cmdline');
        expect(stdout).toContain('cmdline');
        expect(stdout).not.toContain('987654');
      } finally {
        host.kill();
      }
    });

    it("does not reach a server on the host's loopback", async () => {
      const server = createServer((_, response) => response.end('reached')).listen(0, '127.0.0.1');
      await once(server, 'listening');
      const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
      const script = `node -e "fetch('${url}').then((r) => r.text(), (e) => e.cause.code).then(console.log)"`;
      try {
        const { run } = create();
        expect((await run(script)).stdout).toBe('ECONNREFUSED\n');
      } finally {
        server.close().closeAllConnections();
      }
    });

    it('keeps a mounted folder read-only', async () => {
      const data = temporaryFolder();
      const { stderr } = await create({}, { mounts: [data] }).run(`touch ${data}/file`);
      expect(stderr).toContain('Read-only');
      expect(readdirSync(data)).toEqual([]);
    });
  });

  describe('toolchains', () => {
    const tool = (name: string) => `#!/bin/sh\necho ${name}\n`;
    const toolchains = {
      '.nvm/versions/node/v1/bin/node': tool('nvm'),
      '.nvm/versions/node/v1/etc/npmrc': SECRET,
      '.nvm/versions/node/v1/lib/node_modules/npm/npmrc': SECRET,
      '.cargo/bin/cargo': '#!/bin/sh\n"$RUSTUP_HOME"/toolchains/stable/bin/rustc\n',
      '.cargo/credentials.toml': SECRET,
      '.rustup/toolchains/stable/bin/rustc': tool('rustup'),
      '.pyenv/shims/python3': '#!/bin/sh\n"$(dirname "$0")"/../versions/3/bin/python3\n',
      '.pyenv/versions/3/bin/python3': tool('pyenv'),
      'maven/bin/mvn': tool('maven'),
      'maven/conf/settings.xml': `<settings><servers>${SECRET}</servers></settings>`,
      'conda/bin/ruff': tool('conda'),
      'conda/.condarc': SECRET,
      '.local/bin/uv': tool('local'),
      '.local/bin/deploy': `#!/bin/sh\necho ${SECRET}`,
      '.local/share/keyring': SECRET,
      '.local/share/pipx/venvs/poetry/bin/poetry': tool('pipx'),
      'other-project/node_modules/.bin/yarn': `#!/bin/sh\necho ${SECRET}`,
      '.npmrc': `//registry.example/:_authToken=${SECRET}`,
    };
    const folders = ['.nvm/versions/node/v1/bin', '.cargo/bin', '.pyenv/shims', 'maven/bin', 'conda/bin', '.local/bin'];

    function host() {
      const HOME = temporaryFolder();
      writeFiles(HOME, toolchains);
      symlinkSync('../share/pipx/venvs/poetry/bin/poetry', join(HOME, '.local/bin/poetry'));
      const path = [...folders, 'other-project/node_modules/.bin'].map((folder) => join(HOME, folder));
      return { HOME, PATH: [...path, process.env.PATH].join(':') };
    }

    it('runs tools from where people install them, without the credentials beside them', async () => {
      const hostEnv = host();
      const result = await create(hostEnv).run(
        `node; cargo; python3; mvn; ruff; uv; poetry; grep -r planted ${hostEnv.HOME}`,
      );
      expect(result).toMatchObject({ stdout: 'nvm\nrustup\npyenv\nmaven\nconda\nlocal\npipx\n', stderr: '' });
    });

    it('covers those credentials in a toolchain that the operator mounts whole', async () => {
      const hostEnv = host();
      const mounts = ['.cargo', '.nvm', 'maven', 'conda'].map((folder) => join(hostEnv.HOME, folder));
      const { stdout } = await create(hostEnv, { mounts }).run(`ls ${mounts[0]}; grep -r planted ${mounts.join(' ')}`);
      expect(stdout).toBe('bin\ncredentials.toml\n');
    });

    it('follows a link that leads through another', async () => {
      const top = temporaryFolder();
      writeFiles(top, { 'go-1/bin/go': tool('go'), 'links/bin/placeholder': '' });
      symlinkSync('go-1', join(top, 'current'));
      symlinkSync(join(top, 'current/bin/go'), join(top, 'links/bin/go'));
      expect((await create({ PATH: `${top}/links/bin:${process.env.PATH}` }).run('go')).stdout).toBe('go\n');
    });

    it('has another fingerprint once a tool is upgraded', () => {
      const hostEnv = host();
      const before = create(hostEnv).sandbox.fingerprint;
      expect(create(hostEnv).sandbox.fingerprint).toBe(before);
      writeFiles(hostEnv.HOME, { '.rustup/toolchains/stable/bin/rustc': tool('a newer one') });
      expect(create(hostEnv).sandbox.fingerprint).not.toBe(before);
    });
  });

  describe("the host's package settings", () => {
    it('give addresses and no credential', async () => {
      const HOME = temporaryFolder();
      const url = (name: string) => `https://me:${SECRET}@${name}.example/`;
      writeFiles(HOME, {
        '.npmrc': `\uFEFFregistry=${url('npm')}\r\n@a:registry = ${url('scope')}\r\n//npm.example/:_authToken=${SECRET}\r\n`,
        '.config/pip/pip.conf': `[global]\nindex_url = ${url('pip')}\nextra-index-url =\n  ${url('extra')}\n`,
        '.config/go/env': `GOPROXY=${url('go')},direct\nGOAUTH=${SECRET}\n`,
        '.cargo/config.toml': `[registries.a]\nindex = "sparse+${url('cargo')}"\ntoken = "${SECRET}"\n`,
        '.m2/settings.xml': `<settings><servers><password>${SECRET}</password></servers>
        <mirrors><mirror><url>${url('maven')}</url></mirror></mirrors></settings>`,
      });
      const { sandbox, run } = create({ HOME, UV_INDEX_URL: url('uv') });
      const seen =
        JSON.stringify(sandbox.homeFiles) +
        (await sandbox.withNetwork({ tree: 'base' }, (network) => run('env', {}, { network }))).stdout;
      for (const name of ['npm', 'scope', 'pip', 'extra', 'go', 'cargo', 'maven', 'uv']) {
        expect(seen).toContain(`https://${name}.example/`);
      }
      expect(seen).not.toContain(SECRET);
    });

    it('give the certificates to a command with network alone', async () => {
      const HOME = temporaryFolder();
      writeFiles(HOME, { 'ca.pem': 'certificate', '.npmrc': `cafile=${HOME}/ca.pem` });
      const { sandbox, run } = create({ HOME });
      const script = 'cat $NODE_EXTRA_CA_CERTS';
      const online = await sandbox.withNetwork({ tree: 'base' }, (network) => run(script, {}, { network }));
      expect(online.stdout).toBe('certificate');
      expect((await run(script)).stdout).toBe('');
    });

    it('are refused by name, and not quoted, when they cannot be parsed', () => {
      const HOME = temporaryFolder();
      writeFiles(HOME, { '.cargo/config.toml': `token = ${SECRET}` });
      expect(() => create({ HOME })).toThrow(
        /^Andon reads registry addresses from \S+config.toml, which is not valid. Fix it.$/,
      );
    });
  });
});
