import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { temporaryFolder, writeFiles } from '@andon/testing';
import { buildSync } from 'esbuild';
import { agentCall, approval, MODEL, REPLY_MICRO_USD } from '../../../test/call';
import { createToolbox } from '../../toolbox/toolbox';
import { createExecutor } from '../create';

const init = {
  type: 'system',
  subtype: 'init',
  tools: ['StructuredOutput'],
  mcp_servers: [{ name: 'andon', status: 'connected' }],
};
const usage = { input_tokens: 1000, output_tokens: 100 };
const reply = { type: 'assistant', message: { id: 'a', model: MODEL, stop_reason: 'tool_use', usage, content: [] } };
const result = { type: 'result', subtype: 'success', is_error: false, structured_output: approval };

const print = (...messages) => messages.map((line) => `console.log(${JSON.stringify(JSON.stringify(line))});`).join('');
const STAY = 'setInterval(() => {}, 1000);';

/** Runs a stand-in for the CLI. Its code can `save` one value for the test. */
async function run(code, fields = {}, env = {}, version = '2.1.248') {
  const folder = temporaryFolder();
  const saved = join(folder, 'saved.json');
  writeFiles(folder, {
    claude: `#!${process.execPath}
      const fs = require('node:fs');
      const save = (value) => fs.writeFileSync(${JSON.stringify(saved)}, JSON.stringify(value));
      if (process.argv.includes('--version')) console.log('${version} (Claude Code)');
      else if (process.argv.includes('auth')) console.log('{"loggedIn": true}');
      else (async () => { ${code} })();`,
  });
  const toolbox = createToolbox({ tools: [], signal: new AbortController().signal });
  const outcome = await createExecutor('claude', { PATH: folder, HOME: folder, ...env }).run(
    agentCall(toolbox, fields),
  );
  return { ...outcome, saved: existsSync(saved) ? JSON.parse(readFileSync(saved, 'utf8')) : undefined };
}

function isAlive(pid) {
  try {
    return !/\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

it('keeps a printed result, and ends a CLI that stays alive without reading its prompt', async () => {
  const code = `save(process.pid); process.on('SIGTERM', () => {}); ${print(init, reply, result)} ${STAY}`;
  const { kind, answer, usage, saved } = await run(code, { prompt: 'x'.repeat(2_000_000) });

  expect([kind, answer, usage.costMicroUsd, isAlive(saved)]).toEqual(['ok', approval, REPLY_MICRO_USD, false]);
});

it.each([
  ['never reads its prompt', ''],
  ['goes silent halfway', print(init, reply)],
])('times out a CLI that %s', async (_, start) => {
  const outcome = await run(start + STAY, { prompt: 'x'.repeat(200_000), idleTimeoutMs: 1000 });
  expect(outcome).toMatchObject({ kind: 'timed_out', message: expect.stringContaining('silent') });
});

it('times out a CLI that chatters for ever', async () => {
  const outcome = await run(`setInterval(() => console.log('not JSON'), 50);`, { timeoutMs: 1000 });
  expect(outcome).toMatchObject({ kind: 'timed_out', message: expect.stringContaining('did not finish') });
});

it.each([
  ['in its group', "{ cwd: '/' }", 'process.exit();'],
  ['in a group of its own', "{ cwd: '/', detached: true }", STAY],
  ['in a group of its own, after the CLI has exited', '{ detached: true }', 'process.exit();'],
])('ends a grandchild that ignores SIGTERM %s', async (_, options, ending) => {
  const grandchild = `process.on('SIGTERM', () => {}); process.send('ready'); setTimeout(() => {}, 60000);`;
  const { kind, saved } = await run(`
    const stdio = ['ignore', 'inherit', 'inherit', 'ipc'];
    const child = require('node:child_process').spawn(process.execPath, ['-e', "${grandchild}"], { stdio, ...${options} });
    child.on('message', () => { save(child.pid); ${print(init, reply, result)} ${ending} });`);

  expect([kind, isAlive(saved)]).toEqual(['ok', false]);
});

it('ends the CLI and removes its folder when the service is killed', async () => {
  const folder = join(temporaryFolder(), 'call');
  writeFiles(folder, { 'mcp.json': '{}' });
  const args = ['-e', 'console.log(String(process.pid)); setTimeout(() => {}, 60000);'];
  const invocation = JSON.stringify({ program: process.execPath, args, folder, cwd: folder, env: {}, stdin: '' });
  const contents = `import { startCli } from './libs/agent/src/cli/cli-process'; startCli(${invocation}, console.log);`;
  const built = buildSync({
    stdin: { contents, resolveDir: process.cwd() },
    bundle: true,
    platform: 'node',
    write: false,
  });
  const service = spawn(process.execPath, ['-e', built.outputFiles[0].text]);
  const pid = Number(await once(service.stdout, 'data'));
  expect(isAlive(pid)).toBe(true);

  service.kill('SIGKILL');
  for (let waits = 0; waits < 100 && (isAlive(pid) || existsSync(folder)); waits += 1) await sleep(100);

  expect([isAlive(pid), existsSync(folder)]).toEqual([false, false]);
});

it.each([
  ['nothing', [], 'unavailable'],
  ['no result', [init, reply], 'failed'],
  ['an error labelled as success', [init, reply, { ...result, is_error: true }], 'failed'],
  ['an HTTP error labelled as success', [init, reply, { ...result, api_error_status: 429 }], 'limited'],
  ['an error subtype', [init, reply, { ...result, subtype: 'error_during_execution' }], 'failed'],
  ['no structured output', [init, reply, { ...result, structured_output: undefined, result: 'Approved.' }], 'failed'],
  ['an empty summary', [init, reply, { ...result, structured_output: { ...approval, summary: '' } }], 'failed'],
  ['an answer that no model gave', [init, result], 'failed'],
  ['no list of tools', [reply, result], 'unavailable'],
  ['a tool of its own', [{ ...init, tools: ['StructuredOutput', 'Bash'] }, reply, result], 'unavailable'],
  ['too few tools', [{ ...init, tools: [] }, reply, result], 'unavailable'],
  ['a failed toolbox', [{ ...init, mcp_servers: [{ name: 'andon', status: 'failed' }] }, reply, result], 'unavailable'],
  [
    'another server',
    [{ ...init, mcp_servers: [...init.mcp_servers, { name: 'mail', status: 'connected' }] }, reply, result],
    'unavailable',
  ],
])('takes no approval from a CLI that prints %s and exits with 0', async (_, messages, kind) => {
  expect((await run(print(...messages))).kind).toBe(kind);
});

it('does not start a release that lacks the flags that confine it', async () => {
  expect(await run(`save('started'); ${print(init, reply, result)}`, {}, {}, '2.1.99')).toMatchObject({
    kind: 'unavailable',
    message: expect.stringContaining('claude update'),
    saved: undefined,
  });
});

it('quotes a CLI that cannot start', async () => {
  expect(await run(`console.error('unknown option --restricted'); process.exit(2);`)).toMatchObject({
    kind: 'unavailable',
    message: expect.stringContaining('exit code 2: unknown option --restricted'),
  });
});

it('charges calls that appear only in the totals', async () => {
  const modelUsage = { [MODEL]: { inputTokens: 3000, outputTokens: 300 } };
  expect((await run(print(init, reply, { ...result, modelUsage }))).usage.costMicroUsd).toBe(3 * REPLY_MICRO_USD);
});

it('gives the CLI an empty folder, an allowed environment, and no text or secret on its command line', async () => {
  const env = { ANTHROPIC_API_KEY: 'planted', GITHUB_TOKEN: 'planted', CLAUDE_CODE_USE_BEDROCK: 'planted', TZ: 'UTC' };
  const { saved } = await run(
    `const file = process.argv[process.argv.indexOf('--mcp-config') + 1];
    const { url, headers } = JSON.parse(fs.readFileSync(file)).mcpServers.andon;
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' });
    const base = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
    const ask = async (more) => (await fetch(url, { method: 'POST', body, headers: { ...base, ...more } })).status;
    const wrong = { Authorization: 'Bearer ' + '0'.repeat(64) };
    save({
      statuses: [await ask({}), await ask(wrong), await ask(headers)],
      secret: headers.Authorization.split(' ')[1],
      mode: fs.statSync(file).mode & 0o777,
      visible: JSON.stringify([process.argv, process.env]),
      cwd: process.cwd(),
      files: fs.readdirSync('.'),
    });`,
    { system: 'planted', prompt: 'planted' },
    env,
  );

  expect(saved).toMatchObject({ statuses: [401, 401, 200], mode: 0o600, files: [] });
  expect(saved.visible).toContain('"TZ":"UTC"');
  expect(saved.visible).not.toMatch(new RegExp(`planted|${saved.secret}`));
  expect(existsSync(saved.cwd)).toBe(false);
});

it('says how to install a missing CLI', async () => {
  expect(await run('', {}, { PATH: temporaryFolder() })).toMatchObject({
    kind: 'unavailable',
    message: expect.stringContaining('npm install'),
  });
});
