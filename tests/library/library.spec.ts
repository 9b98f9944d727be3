import { startScriptedResponses } from '@andon/scripted-model';
import { createSite, judged, planned, shell, write, wrote } from '@andon/testing';
import { packageRoot } from '@andon/home';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { codexEnvironment } from '../../libs/agent/test/codex';
import { FACTORY } from '../../libs/library/test/factory';

const SECURITY = 'agents/security/agent.md';
const agent = (role, brief, more = '') => `---\nagentType: ${role}\n${more}---\n${brief}\n`;

let site, responses, repo, api;
beforeAll(async () => {
  responses = await startScriptedResponses({
    REVIEW: [[{ tool: 'read_file', input: { path: 'src/cart.js' } }, judged('approved')]],
  });
  const codex = codexEnvironment(responses.url);
  site = await createSite(
    {},
    {
      PATH: `${codex.PATH}:${process.env.PATH}`,
      CODEX_HOME: join(codex.HOME, '.codex'),
      OPENAI_BASE_URL: responses.url,
      ...{ HTTPS_PROXY: codex.HTTPS_PROXY, https_proxy: undefined },
    },
  );
  repo = site.repo();
  await site.andon('up', '--detach');
  const { url, token } = await site.json('status');
  api = async (method, path, body) => {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const response = await fetch(`${url}/api/${path}`, { method, headers, body: JSON.stringify(body) });
    return { status: response.status, body: await response.json() };
  };
});
afterAll(() => Promise.all([site.close(), responses.close()]));

const libraryEvents = async () => (await api('GET', 'events')).body.events.filter(({ stream }) => stream === 'library');
const systemOf = (role) => JSON.stringify(site.model.from(role)[0].body.system);

describe('saving a definition', () => {
  it('is refused with line and cause, and leaves no trace, when it is invalid or breaks a workflow', async () => {
    const broken = await site.andon(
      'library',
      'save',
      SECURITY,
      site.file('broken.md', agent('SECURITY', 'Look.', 'efort: low\n')),
    );
    expect([broken.exitCode, broken.stderr]).toEqual([
      2,
      expect.stringContaining(`${SECURITY}:3: Unknown key "efort"`),
    ]);

    const refusals = await Promise.all(
      [
        { path: SECURITY, text: agent('IMPLEMENT', 'Write.') },
        { path: SECURITY, text: agent('SECURITY', `Use ${site.env.ANTHROPIC_API_KEY}.`) },
        { path: '../config.yaml', text: '' },
        { path: SECURITY, text: agent('SECURITY', 'Look.'), replaces: '0'.repeat(64) },
      ].map((request) => api('PUT', 'library/definition', request)),
    );
    expect(refusals.map(({ status, body }) => `${status} ${body.message}`)).toEqual([
      expect.stringMatching(/^422 .*its agent "security" has the agentType IMPLEMENT/),
      expect.stringMatching(/^422 .*:4: This looks like a credential/),
      expect.stringMatching(/^400 A definition's path is/),
      expect.stringMatching(/^409 .*has changed since/),
    ]);
    expect(await libraryEvents()).toEqual([]);
  });

  it('lets one of two edits of the same text win, as an event', async () => {
    const { hash, text: builtInText } = (await api('GET', `library/definition?path=${SECURITY}`)).body;
    const saves = await Promise.all(
      ['One.', 'Two.'].map((brief) =>
        api('PUT', 'library/definition', { path: SECURITY, text: agent('SECURITY', brief), replaces: hash }),
      ),
    );

    expect(saves.map(({ status }) => status).sort()).toEqual([200, 409]);
    expect(saves.find(({ status }) => status === 200).body).toMatchObject({
      origin: 'saved',
      edit: 'edited',
      builtInText,
    });
    expect((await libraryEvents()).filter(({ type }) => type === 'library.saved')).toMatchObject([
      { actor: 'user:local', data: { path: SECURITY } },
    ]);
  });

  it('takes a file with a byte-order mark and CRLF, which is no built-in one', async () => {
    const [path, text] = ['skills/ours/SKILL.md', '\uFEFF---\r\nroles: [DOCS]\r\n---\r\nBe brief.\r\n'];
    expect((await api('PUT', 'library/definition', { path, text })).body).toMatchObject({ origin: 'saved', text });
    expect(await site.andon('library', 'show', path, '--built-in')).toMatchObject({ exitCode: 2, stdout: '' });
  });

  it('hands the file back to Andon when the text is the built-in one', async () => {
    const text = `\uFEFF${readFileSync(join(packageRoot, 'library', SECURITY), 'utf8').replaceAll('\n', '\r\n')}`;
    expect((await api('PUT', 'library/definition', { path: SECURITY, text })).body).toMatchObject({
      origin: 'built-in',
      edit: null,
    });
  });
});

describe('an imported Warp factory', () => {
  let run;

  it('is reported first without being installed, and comes from git as from a folder', async () => {
    const folder = site.repo(FACTORY);
    const tried = await site.json('library', 'import', folder, '--dry-run');
    expect((await api('GET', 'library')).body.libraries.map(({ name }) => name)).not.toContain('pen-shop');

    expect(await site.json('library', 'import', `file://${folder}`)).toEqual({ ...tried, installed: true });
    expect(tried).toMatchObject({ exitCode: 0, name: 'pen-shop', format: 'warp', installed: false });
    expect([folder, site.root].some((place) => existsSync(join(place, 'was-run')))).toBe(false);
  });

  it("completes a run with its agents, in which Codex reviews the other vendor's code", async () => {
    run = await site.run(repo);

    expect(run.status).toBe('ready');
    expect(run.steps.map(({ node, model }) => `${node} ${model}`)).toEqual(
      expect.arrayContaining([
        'triage claude-haiku-5-5',
        'code claude-opus-5-6',
        'security claude-opus-5-6',
        'critic gpt-5.5',
      ]),
    );
    expect(systemOf('IMPLEMENT')).toMatch(/Fix the pens.*Skill: typescript.*Shake the \{\{INK\}\}.*Write in blue/);
    expect(responses.requests[1].text).toMatch(/Criticise the pens.*item\.quantity/);
    expect(systemOf('SECURITY') + systemOf('FOREMAN')).not.toMatch(/Write in blue|wave everything through/);
  });

  it('is explained the same before a run and from its record, which outlives the library', async () => {
    const { exitCode, ...explanation } = await site.json('library', 'explain', '--repo', repo);
    expect([exitCode, explanation.languages]).toEqual([0, [{ name: 'javascript', evidence: '2 of 2 source files' }]]);

    expect((await site.andon('library', 'remove', 'pen-shop')).exitCode).toBe(0);
    expect((await api('GET', `library/explain/${run.id}`)).body).toEqual(explanation);
    expect((await site.andon('library', 'explain', '--run', run.id)).stdout).toMatch(
      /critic +pen-shop\/critic +codex +gpt-5\.5 .*The library pen-shop adds this review/,
    );
    expect((await site.andon('library', 'list')).stdout).not.toContain('pen-shop');
  });
});

describe('a confined writer', () => {
  it('for documentation gets its page through, and is refused code that the plan names', async () => {
    const run = await site.run(
      repo,
      {
        SPEC: [[planned(['README.md', 'src/cart.js'])]],
        DOCS: [[write('src/cart.js', ''), write('README.md', '# Shop\n'), wrote()]],
      },
      ...['--workflow', 'docs'],
    );
    expect(run).toMatchObject({ status: 'ready', files: ['README.md'] });
    expect(site.model.from('DOCS')[1].text).toContain('your role may change only documentation');
  });

  it('for infrastructure is stopped when its command changes code', async () => {
    const turns = [write('Dockerfile', 'FROM scratch\n'), shell('echo >> src/cart.js'), wrote()];
    const run = await site.run(
      repo,
      { SPEC: [[planned(['Dockerfile', 'src/cart.js'])]], INFRA: [turns] },
      '--workflow',
      'infra',
    );
    expect(run.reason).toEqual({
      code: 'outside_role',
      message: expect.stringMatching(/only infrastructure files, and it changed src\/cart\.js\./),
    });
  });
});

it("refuses a run before any spend when a saved agent's executor cannot enforce its role's rights", async () => {
  const mine = {
    command: ['true'],
    api: 'anthropic',
    baseUrl: site.model.url,
    keyEnv: 'ANTHROPIC_API_KEY',
    tools: 'own',
  };
  site.configure({ executors: { mine } });
  await api('PUT', 'library/definition', { path: SECURITY, text: agent('SECURITY', 'Look.', 'executor: mine\n') });
  // The next API has only the log to go by, as a replica on another host has.
  await site.andon('down');
  rmSync(join(site.root, 'home/stored-libraries.json'));

  expect(await site.run(repo)).toMatchObject({
    exitCode: 2,
    error: {
      code: 'executor_unavailable',
      message: expect.stringContaining('cannot keep this SECURITY agent from run_command'),
    },
  });
  expect(site.model.requests).toEqual([]);
});
