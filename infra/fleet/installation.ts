import { embeddedNatsUrl, startServers } from '@andon/embedded';
import { startScriptedModel } from '@andon/scripted-model';
import { Database } from '@andon/store';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startService } from './processes';
import { hashOf } from './sample-run';

const FILE = 'answer.txt';
const PROJECT_FILE = { name: 'andon.yaml', text: `setup: []\nverify: [test -s ${FILE}]\n` };
export const FILES = { [FILE]: '41\n', [PROJECT_FILE.name]: PROJECT_FILE.text };
export const TICKET = 'The answer is 42.';
const summary = 'As the ticket says.';

/** Each role's one conversation, with the delay of its answer. */
export function scriptWith(delayMsOf) {
  const steps = [{ file: FILE, symbol: 'answer', change: 'Correct it.' }];
  const plan = { properties: [summary], steps, userVisible: false, involvesAi: false, releaseNote: summary };
  const answers = {
    TRIAGE: { verdict: 'confirmed', evidence: [{ file: FILE, line: 1, note: summary }] },
    SPEC: { status: 'planned', files: [FILE], ...plan },
    IMPLEMENT: { status: 'built', files: [FILE] },
    SECURITY: { verdict: 'approved', findings: [] },
    FOREMAN: { verdict: 'accept', findings: [] },
  };
  const write = { tool: 'write_file', input: { path: FILE, content: '42\n' } };
  const turnsOf = (role) => [
    ...(role === 'IMPLEMENT' ? [write] : []),
    { answer: { ...answers[role], summary }, delayMs: delayMsOf(role) },
  ];
  return Object.fromEntries(Object.keys(answers).map((role) => [role, [turnsOf(role)]]));
}

function createRepository(folder) {
  mkdirSync(folder);
  writeFileSync(join(folder, FILE), FILES[FILE]);
  const identity = ['-c', 'user.name=Andon', '-c', 'user.email=andon@example.com', '-c', 'commit.gpgsign=false'];
  const git = (...args) => String(execFileSync('git', [...identity, ...args], { cwd: folder, stdio: 'pipe' })).trim();
  git('init', '--initial-branch=main');
  git('add', FILE);
  git('commit', '--message=Give an answer');
  git('bundle', 'create', 'base.bundle', 'main');
  return { baseCommit: git('rev-parse', 'main'), bundle: readFileSync(join(folder, 'base.bundle')) };
}

/** A server that comes back at the same address. */
async function restartable(folder, name) {
  const start = () => startServers(folder, { postgres: name === 'postgres', nats: name === 'nats' });
  const urlOf = ({ databaseUrl, natsUrl }) => databaseUrl ?? natsUrl;
  let running = await start();
  const url = urlOf(running);
  return {
    url,
    stop: () => running.stop(),
    async restart(meanwhile) {
      await running.stop();
      await meanwhile?.();
      running = await start();
      if (urlOf(running) !== url) throw new Error(`Another program took the port of ${name} while it was down.`);
    },
  };
}

/** The built services in processes of their own, with real servers, git and sandboxes, and a scripted model. */
export async function install(scratch, script, config, moreEnv = {}) {
  const folder = join(scratch, 'servers');
  const [postgres, nats] = await Promise.all(['postgres', 'nats'].map((name) => restartable(folder, name)));
  const [model, database] = await Promise.all([startScriptedModel(script), Database.connect(postgres.url)]);
  const token = hashOf(scratch);
  const processes = new Set();
  let apiUrl;

  /** Each `host` has a home of its own, so that replicas share only the servers. */
  function start(name, { host = name, args, onLine } = {}) {
    const ANDON_HOME = join(scratch, 'hosts', host);
    mkdirSync(ANDON_HOME, { recursive: true });
    writeFileSync(join(ANDON_HOME, 'config.yaml'), JSON.stringify({ executor: 'anthropic', ...config }));
    const servers = { ANDON_DATABASE_URL: postgres.url, ANDON_NATS_URL: embeddedNatsUrl(nats.url, name) };
    const provider = { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: 'key-of-the-scripted-model' };
    const env = { ANDON_HOME, ANDON_TOKEN: token, ANDON_LOG_LEVEL: 'info', ...servers, ...provider, ...moreEnv };
    const service = Object.assign(startService(name, env, { args, onLine }), { name, host });
    processes.add(service);
    void service.ended.then(() => processes.delete(service));
    return service;
  }

  async function post(path, body) {
    const type = Buffer.isBuffer(body) ? 'application/octet-stream' : 'application/json';
    const response = await fetch(`${apiUrl}/api/${path}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': type },
      body: Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });
    if (response.ok) return response.json();
    throw Object.assign(new Error(`POST ${path}: ${await response.text()}`), { status: response.status });
  }

  await start('engine').ready;
  [apiUrl] = /http:\/\/[\d.]+:\d+/.exec(await start('api').ready);
  const { baseCommit, bundle } = createRepository(join(scratch, 'repository'));
  const bundles = [(await post('artifacts', bundle)).hash];
  const source = { location: join(scratch, 'repository'), key: hashOf(scratch), baseCommit, bundles };

  return {
    ...{ postgres, nats, model, database, processes, start, post },
    submit: (more) => post('runs', { ticket: TICKET, source, projectFile: PROJECT_FILE, ...more }),
    /** PostgreSQL's immediate shutdown, after which it has to recover from its write-ahead log. */
    crashPostgres: () => process.kill(parseInt(readFileSync(join(folder, 'postgres/data/postmaster.pid'))), 'SIGQUIT'),
    wipeNats: () => rmSync(join(folder, 'nats/jetstream'), { recursive: true }),
    async stop() {
      await Promise.all([...processes].map(({ end }) => end()));
      await Promise.all([database.close(), model.close()]);
      await Promise.all([postgres.stop(), nats.stop()]);
    },
  };
}
