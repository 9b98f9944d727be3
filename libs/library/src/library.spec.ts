import { homeOf, packageRoot } from '@andon/home';
import { describeProblems, MAX_FILE_BYTES } from '@andon/settings';
import { isWriter } from '@andon/workflow';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { checkPath, loadConfig, loadLibrary, resolveWorkflow } from './index';

const STANDARD = readFileSync(join(packageRoot, 'library/workflows/standard.md'), 'utf8');
const withUx = (fields) => STANDARD.replace('role: UX', fields);
const UX_LINE = STANDARD.split('\n').findIndex((line) => line.includes('role: UX')) + 1;
const agent = (role) => `---\ndescription: Ours.\nagentType: ${role}\n---\nOur brief.\n`;
const scorer = (passing) =>
  `---\nagents: [implementer]\nlabels: [{ value: tidy, score: 1 }]\npassingScore: ${passing}\nmodel: auto\n---\nIs it tidy?`;
const COMMAND = `executor: mine
executors: { mine: { command: [mine, "{mcpUrl}"], api: openai, baseUrl: "https://example.com", keyEnv: MY_KEY, tools: mcp } }`;

let root;
let home;
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'andon-library-'));
  home = homeOf({ ANDON_HOME: join(root, 'home') });
});
afterEach(() => rmSync(root, { recursive: true }));

function write(files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}
const said = ({ problems = [] }) => describeProblems(problems).replaceAll(`${root}/`, '');
const resolve = async (choice) => resolveWorkflow((await loadLibrary(home)).value, choice);

describe("the operator's settings", () => {
  it('are the defaults when there is no file', async () => {
    expect((await loadConfig(home)).value.limits.runCostUsd).toBe(20);
  });

  it('come from config.yaml', async () => {
    write({ 'home/config.yaml': 'limits: { runCostUsd: 2 }' });
    expect((await loadConfig(home)).value.limits.runCostUsd).toBe(2);
  });

  it.each([
    ['slack: { channels: { C1: { project: shop } } }', 'must be one of `projects`'],
    ['projects: { shop: { repositories: [{ url: u, gitea: acme/shop }] } }', 'needs the server'],
    ['projects: { shop: { repositories: [{ url: u }], allowProtected: [../ci] } }', 'allowProtected'],
  ])('are refused where one key contradicts another: %s', async (text, cause) => {
    write({ 'home/config.yaml': text });
    expect(said(await loadConfig(home))).toContain(cause);
    expect(said(await checkPath(home.configFile, home))).toContain(cause);
  });

  it.each([
    ['a broken link', () => symlinkSync('gone', home.configFile), 'no such file'],
    ['a pipe', () => execFileSync('mkfifo', [home.configFile]), 'not an ordinary file'],
    ['too large', () => write({ 'home/config.yaml': 'é'.repeat(MAX_FILE_BYTES / 2 + 1) }), 'larger than 256 kB'],
    ['named config.yml', () => write({ 'home/config.yml': '' }), 'Rename this file'],
  ])('never fall back on the defaults when the file is %s', async (_name, arrange, cause) => {
    mkdirSync(home.root);
    arrange();
    expect(said(await loadConfig(home))).toContain(cause);
  });
});

describe('the library', () => {
  it('staffs every agent and gate node of the standard workflow', async () => {
    const { agents } = (await resolve('standard')).value;
    expect(Object.entries(agents).map(([node, { agentType }]) => `${node} ${agentType}`)).toEqual([
      'triage TRIAGE',
      'plan SPEC',
      'code IMPLEMENT',
      'security SECURITY',
      'ux UX',
      'gate FOREMAN',
    ]);
  });

  it('tells each built-in agent that cannot write that nobody will grant permission', async () => {
    const readers = [...(await loadLibrary(home)).value.agents.values()].filter(
      ({ agentType }) => !isWriter(agentType),
    );
    expect(readers).toHaveLength(8);
    for (const { brief } of readers) expect(brief.replace(/\s+/g, ' ')).toMatch(/nobody is there to grant permission/i);
  });

  it("lets the operator's files replace built-in ones by name, and only by name", async () => {
    write({
      'home/library/agents/security/agent.md': agent('SECURITY'),
      'home/library/agents/foreman/agent.md': agent('FOREMAN'),
      'home/library/workflows/standard.md': STANDARD.replace('maxRetries: 3', 'maxRetries: 7'),
      'home/library/workflows/standard.md~': 'a backup',
      'home/library/workflows/README.md': 'notes',
    });
    const { graph, agents } = (await resolve('standard')).value;
    expect(graph.nodes).toContainEqual(expect.objectContaining({ maxRetries: 7 }));
    expect([agents.security.brief, agents.gate.name]).toEqual(['Our brief.', 'gate']);
  });

  it.each([
    ['agents/security/agent.md', 'agent.md:1: The file must start with front matter'],
    ['agents/security.md', 'read only from agents/NAME/agent.md'],
    ['agents/security/AGENT.md', 'read only from agents/NAME/agent.md'],
    ['skills/style.md', 'read only from skills/NAME/SKILL.md'],
    ['agents/security/skills/style/skill.md', 'read only from skills/NAME/SKILL.md'],
    ['scorers/tidy.md', 'read only from scorers/NAME/scorer.md'],
    ['library.yml', 'Rename this file'],
    ['workflows/standard.yaml', 'read only from workflows/NAME.md'],
  ])('does not pass over a broken or misplaced %s', async (path, cause) => {
    write({ [`home/library/${path}`]: 'text' });
    expect(said(await loadLibrary(home))).toContain(cause);
  });

  it.each(['', 'careless', 'constructor'])('lists the installed workflows when asked for %j', async (name) => {
    expect(said(await resolve(name))).toContain(
      `No workflow named "${name}" is installed. Use one of: careful, docs, infra,`,
    );
  });

  it.each([
    ['role: REVIEW', 'reviewer'],
    ['role: REVIEW, agent: strict', 'strict'],
    ['role: CUSTOM', 'licences'],
  ])('gives a node with %s the agent %s', async (fields, name) => {
    write({
      'home/library/agents/strict/agent.md': agent('REVIEW'),
      'home/library/agents/licences/agent.md': agent('CUSTOM'),
    });
    expect((await resolve({ name: 'mine.md', text: withUx(fields) })).value.agents.ux.name).toBe(name);
  });

  it.each([
    ['role: UX, agent: nobody', 'needs the UX agent "nobody", which is not installed'],
    ['role: UX, agent: implementer', 'has the role UX, but its agent "implementer" has the agentType IMPLEMENT'],
    ['role: VERIFY', 'names no agent, and the role VERIFY has no default. Add one'],
    ['role: CUSTOM', 'names no agent, and the role CUSTOM has no default. The agents of that role are: a, b.'],
  ])('refuses a node with %s, at its line', async (fields, cause) => {
    write({ 'home/library/agents/a/agent.md': agent('CUSTOM'), 'home/library/agents/b/agent.md': agent('CUSTOM') });
    expect(said(await resolve({ name: 'mine.md', text: withUx(fields) }))).toContain(
      `mine.md:${UX_LINE}: Node "ux" ${cause}`,
    );
  });
});

describe('checking a path', () => {
  async function check(path) {
    const report = await checkPath(join(root, path), home);
    return { checked: report.checked.map((file) => relative(root, file)), said: said(report) };
  }

  it.each([
    ['an empty folder', 'empty', 'nothing to check'],
    ['a repository without andon.yaml', 'repo', 'nothing to check'],
    ['a repository with andon.yml', 'misnamed', 'Rename this file'],
    ['a missing file', 'andon.yaml', 'no such file'],
    ['another kind of file', 'repo/agents/tool.py', 'Name one of those'],
  ])('reports a problem for %s, where it checks nothing', async (_name, path, cause) => {
    write({
      'repo/.git/HEAD': '',
      'repo/config.yaml': 'theirs: 1',
      'repo/agents/tool.py': '',
      'repo/agents/notes.md': '',
      'misnamed/andon.yml': '',
    });
    mkdirSync(join(root, 'empty'));
    expect(await check(path)).toEqual({ checked: [], said: expect.stringContaining(cause) });
  });

  it.each([
    ['config.yaml', 'executor: claude', 'verify: [a]', ':1: Unknown key "verify"'],
    ['andon.yaml', 'verify: [a]', '\nworkflow: careless', ':2: No workflow named "careless"'],
    ['draft.yaml', 'verify: [a]', 'verify: a', ':1: verify must be a list'],
    ['draft.yml', 'executor: claude', 'executor: 1', ':1: executor cannot be "1"'],
    ['config.yaml', 'executor: codex', '\nexecutor: codx', ':2: executor cannot be "codx". Did you mean codex?'],
    ['config.yaml', COMMAND, COMMAND.replace('api: openai, ', ''), ':2: The executor mine has no api'],
    ['config.yaml', COMMAND, COMMAND.replace('{mcpUrl}', '-'), ':2: Nothing tells mine where its tools are'],
    ['config.yaml', COMMAND, COMMAND.replaceAll('mine', 'claude'), ':2: claude is built in'],
    ['style/SKILL.md', '---\nname: style\n---\nBe brief.', '---\nname: style\n---\n', ':3: The skill is empty'],
    ['tidy/scorer.md', scorer(1), scorer(2), ':4: No label reaches passingScore'],
    ['team/library.yaml', 'languages: [go]', 'languages: [golang]', ':1: languages[0] cannot be "golang"'],
    ['team/library.yaml', 'reviews: [reviewer]', 'reviews:\n  - planner', ':2: No reviewer named "planner"'],
    ['team/library.yaml', 'workflow: careful', 'workflow: careless', ':1: No workflow named "careless"'],
    ['team/library.yaml', 'workflow: docs', 'workflow: repair', ':1: "repair" starts from a given change'],
    ['team/library.yaml', 'agents: { SPEC: planner }', 'agents: { SPEC: gate }', ':1: No SPEC agent named "gate"'],
    ['flow.md', STANDARD, withUx('role: UX, agent: nobody'), `:${UX_LINE}: Node "ux"`],
    ['strict.md', agent('REVIEW'), agent('WIZARD'), ':3: agentType cannot be "WIZARD"'],
  ])('tells a good %s from a bad one', async (path, good, bad, cause) => {
    write({ [path]: good });
    expect(await check(path)).toEqual({ checked: [path], said: '' });
    write({ [path]: bad });
    expect(await check(path)).toEqual({ checked: [path], said: expect.stringContaining(`${path}${cause}`) });
  });

  it("checks a repository's andon.yaml and leaves its other files alone", async () => {
    write({ 'repo/andon.yaml': '', 'repo/config.yaml': 'theirs: 1', 'repo/workflows/release.md': 'Notes.' });
    expect(await check('repo')).toEqual({ checked: ['repo/andon.yaml'], said: '' });
  });

  it('finds the agents of a library that is not installed yet', async () => {
    write({ 'team/workflows/ours.md': withUx('role: UX, agent: picky'), 'team/agents/picky/agent.md': agent('UX') });
    expect(await check('team')).toEqual({
      checked: ['team/workflows/ours.md', 'team/agents/picky/agent.md'],
      said: '',
    });
    expect((await check('team/workflows/ours.md')).said).toBe('');
  });

  it("checks a home's settings and library, and notices an override that breaks a built-in workflow", async () => {
    write({ 'home/config.yaml': '', 'home/library/agents/security/agent.md': agent('IMPLEMENT') });
    expect(await check('home')).toEqual({
      checked: ['home/config.yaml', 'home/library/agents/security/agent.md'],
      said: expect.stringContaining('its agent "security" has the agentType IMPLEMENT'),
    });
  });
});
