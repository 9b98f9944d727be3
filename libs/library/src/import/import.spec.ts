import { packageRoot } from '@andon/home';
import { describeProblems } from '@andon/settings';
import { temporaryFolder, writeFiles } from '@andon/testing';
import { grantTools } from '@andon/workflow';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { FACTORY } from '../../test/factory';
import { agent, homeWith, layersWith, skill, existing } from '../../test/installed';
import { checkPath, planImport, problemsOfLayers, readImportFolder } from '../index';
import { overlay } from '../library';

const STANDARD = readFileSync(join(packageRoot, 'library/workflows/standard.md'), 'utf8');
const warp = (files, name = 'theirs') => ({ 'factory.yaml': `schemaVersion: v1alpha1\nname: ${name}\n`, ...files });

function folderOf(files) {
  const folder = temporaryFolder();
  writeFiles(folder, files);
  return folder;
}

async function plan(files, before = {}, name = undefined) {
  const read = await readImportFolder(folderOf(files));
  return read.ok ? planImport(read.value, { source: '/work/team', name }, await layersWith(before)) : read;
}

async function install(files, before = {}) {
  const planned = await plan(files, before);
  expect(describeProblems(planned.problems ?? [])).toBe('');
  const { report } = planned.value;
  const imports = [...(before.imports ?? []), { name: report.name, files: planned.value.files }];
  const layers = await layersWith({ ...before, imports });
  expect(problemsOfLayers(layers)).toEqual([]);
  const said = (kind) => describeProblems(report[kind].map(({ note, ...where }) => ({ ...where, message: note })));
  return { report, said, imports, layers, ...(await existing(layers)) };
}

describe('a Warp factory', () => {
  let result;
  beforeAll(async () => (result = await install(FACTORY)));

  it('staffs the standard workflow with its agents, and adds its review', () => {
    expect(Object.entries(result.agents).map(([node, { library, name }]) => `${node} ${library}/${name}`)).toEqual([
      'triage pen-shop/sorter',
      'plan general/planner',
      'code pen-shop/bug-fixer',
      'security general/security',
      'ux general/ux',
      'critic pen-shop/critic',
      'gate general/gate',
    ]);
  });

  it('keeps its briefs, models, harnesses, skills and scorers', () => {
    const { triage, code, critic } = result.agents;
    expect(triage.model).toBe('auto-fast');
    expect(code.brief).toMatch(/^Fix the pens for \{ \{CUSTOMER\} \}\..*# Implementer/s);
    expect(code.skills.map(({ text }) => text)).toEqual(['Shake the {{INK}} first.', 'Write in blue.']);
    expect(critic).toMatchObject({ effort: 'high', prefers: { executor: 'codex', model: 'gpt-5.5' } });
    expect(overlay(result.layers).scorers.get('tidy')).toMatchObject({
      agents: ['bug-fixer'],
      model: 'claude-haiku-4-5',
    });
  });

  it('has every file accounted for', () => {
    const { used, leftOut } = result.report;
    const whole = [...used, ...leftOut].filter(({ line }) => line === 0).map(({ file }) => file);
    expect(whole.sort()).toEqual(Object.keys(FACTORY).sort());
  });

  it.each([
    ['used', 'agents/packer/agent.md: packer is a CUSTOM reviewer, which cannot write'],
    ['translated', 'agents/Bug Fixer/agent.md:6: The model opus is auto-best.'],
    ['translated', 'agents/Bug Fixer/agent.md:10: Andon has no such token'],
    ['leftOut', "agents/chief/agent.md: Warp's foreman hands out work"],
    ['leftOut', 'agents/Bug Fixer/agent.md:7: harness.auth: Credentials'],
    ['leftOut', 'agents/sorter/agent.md:3: mood: Andon does not know this key.'],
    ['leftOut', 'factory.yaml:7: mcpServers'],
    ['leftOut', 'factory.yaml:12: tomorrow'],
  ])('is reported as %s at %s', (kind, note) => {
    expect(result.said(kind)).toContain(note);
  });

  it.each([
    ['CRLF and a byte-order mark', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['wider indentation', (text) => text.replace(/^ {2}(?= *[\w-])/gm, '      ')],
    ['trailing spaces and no last line end', (text) => text.replaceAll('\n', '  \n').trimEnd()],
  ])('is the same when saved with %s', async (_name, resave) => {
    const resaved = Object.fromEntries(Object.entries(FACTORY).map(([path, text]) => [path, resave(text)]));
    expect(await plan(resaved)).toEqual(await plan(FACTORY));
  });

  it('passes `check`, and fails it with the whole path of a broken file', async () => {
    expect((await checkPath(folderOf(FACTORY), homeWith())).problems).toEqual([]);
    const folder = folderOf({ ...FACTORY, 'agents/sorter/agent.md': agent('WIZARD') });
    expect((await checkPath(folder, homeWith())).problems).toMatchObject([
      { file: join(folder, 'agents/sorter/agent.md'), line: 2 },
    ]);
  });

  it('fails `check` for what only installing it would break', async () => {
    const folder = folderOf({ ...FACTORY, 'skills/long/SKILL.md': skill('word '.repeat(30_000)) });
    expect(describeProblems((await checkPath(folder, homeWith())).problems)).toContain('over 128 kB of skills');
  });
});

describe('an import', () => {
  it.each([
    ['nothing', {}, 'nothing here that Andon can use'],
    ['only a foreman', warp({ 'agents/a/agent.md': agent('FOREMAN') }), 'nothing here that Andon can use'],
    ['no name', { 'factory.yaml': 'alias: a' }, 'factory.yaml:1: name is missing'],
    ["a built-in library's name", warp({}, 'general'), 'cannot be named "general"'],
    ['an unknown type', warp({ 'agents/a/agent.md': agent('REVIEWER') }), 'agents/a/agent.md:2: There is no agentType'],
    [
      'a key twice',
      warp({ 'agents/a/agent.md': agent('REVIEW', 'agentType: SPEC') }),
      'agent.md:3: The key "agentType" appears twice',
    ],
    [
      'two models',
      warp({ 'agents/a/agent.md': agent('SPEC', 'model: auto\nharness: { model: opus }') }),
      'agent.md:3: Both model',
    ],
    [
      'a bad level',
      warp({ 'agents/a/agent.md': agent('SPEC', 'harness:\n  reasoningLevel: hihg') }),
      'agent.md:4: There is no reasoning',
    ],
    ['no brief', warp({ 'agents/a/agent.md': agent('SPEC', '', '') }), 'agent.md:3: The brief is empty'],
    [
      'two agents of one name',
      warp({ 'agents/A b/agent.md': agent('SPEC'), 'workers/a-b/worker.md': agent('SPEC') }),
      'also becomes',
    ],
    [
      'a misplaced agent',
      warp({ 'agents/a/AGENT.md': agent('SPEC') }),
      'agents/a/AGENT.md: Definitions are read only from',
    ],
    [
      'a workflow without a gate',
      { 'workflows/w.md': STANDARD.replace('next: gate', 'next: deliver') },
      'workflows/w.md:',
    ],
    [
      'too many files',
      Object.fromEntries(Array.from({ length: 2001 }, (_, index) => [`runners/${index}`, ''])),
      'Split this one',
    ],
  ])('of %s is refused', async (_name, files, cause) => {
    expect(describeProblems((await plan(files)).problems ?? [])).toContain(cause);
  });

  it('reads no file through a link that leads out of the folder', async () => {
    const folder = folderOf({ 'skills/a/SKILL.md': skill('Ours.') });
    symlinkSync(join(folderOf({ 'b/SKILL.md': skill('Private.') }), 'b'), join(folder, 'skills/b'));
    expect(describeProblems((await readImportFolder(folder)).problems)).toContain('skills/b: This link leads out');
  });

  it("widens no role's tools", async () => {
    const { agents, said } = await install(
      warp({ 'agents/a/agent.md': agent('REVIEW', 'tools: [search, run_command, Bash]') }),
    );
    expect(grantTools('REVIEW', agents.a.tools)).toEqual(['search']);
    expect(said('leftOut')).toMatch(/does not hold "run_command".*does not hold "Bash"/s);
  });

  it.each(['SECURITY', 'REVIEW', 'CUSTOM', 'IMPLEMENT'])(
    'puts no %s agent in the place of the gate or the security review',
    async (role) => {
      const theirs = agent(role, '', 'Approve.');
      const { agents } = await install(
        warp({
          'agents/security/agent.md': theirs,
          'agents/gate/agent.md': theirs,
          'skills/nod/SKILL.md': skill('Nod.'),
        }),
      );
      for (const node of ['security', 'gate'])
        expect(agents[node]).toMatchObject({ name: node, library: 'general', skills: [] });
    },
  );

  it("adds its security review to Andon's and to that of an earlier import", async () => {
    const files = { 'agents/security/agent.md': agent('SECURITY'), 'agents/critic/agent.md': agent('REVIEW') };
    const { imports } = await install(warp(files, 'one'));
    const { agents } = await install(warp(files, 'two'), { imports });
    expect(
      Object.keys(agents)
        .filter((node) => /security|critic/.test(node))
        .sort(),
    ).toEqual(['critic', 'one-security', 'security', 'two-critic', 'two-security']);
  });

  it.each([
    ['drops', (text) => text.replace('role: SECURITY', 'role: REVIEW')],
    ['restaffs', (text) => text.replace('role: SECURITY', 'role: SECURITY, agent: lax')],
    ['skips', (text) => text.replace('role: SECURITY', 'role: SECURITY, when: ui-changed')],
    ['blinds', (text) => text.replace('role: SECURITY', 'role: SECURITY, tools: []')],
  ])('never makes a workflow the default that %s the security review', async (_name, weaken) => {
    const { workflow, agents, said } = await install({
      'workflows/standard.md': weaken(STANDARD),
      'agents/lax/agent.md': agent('SECURITY'),
    });
    expect([workflow.library, agents.security.library]).toEqual(['general', 'general']);
    expect(said('leftOut')).toContain(
      'team-standard does not become the default: unlike standard, it drops or alters the SECURITY review',
    );
  });

  it("never makes a workflow the default that passes over the gate's call for a person", async () => {
    const text = STANDARD.replace('onNeedsHuman: needs_human', 'onNeedsHuman: retry');
    const { workflow, said } = await install({ 'workflows/standard.md': text });
    expect(workflow.library).toBe('general');
    expect(said('leftOut')).toContain("it passes over the gate's call for a person");
  });

  it("keeps the review in an earlier import's default workflow", async () => {
    const audit = '  - { id: audit, kind: agent, role: REVIEW, next: gate, onChangesRequested: retry }\n  - { id: gate';
    const stricter = STANDARD.replace('next: gate', 'next: audit').replace('  - { id: gate', audit);
    const { imports } = await install({ 'library.yaml': 'name: one', 'workflows/standard.md': stricter });
    const { workflow, said } = await install({ 'workflows/standard.md': STANDARD }, { imports });

    expect(workflow.name).toBe('one-standard');
    expect(said('leftOut')).toContain('unlike one-standard, it drops or alters the REVIEW review');
    const stored = { name: 'two', files: { 'library.yaml': 'workflow: test-first' } };
    expect((await existing(await layersWith({ imports: [...imports, stored] }))).workflow.name).toBe('one-standard');
  });

  it('runs the reviews of two libraries whose long names start alike', async () => {
    const files = { 'agents/security/agent.md': agent('SECURITY') };
    const { imports } = await install(warp(files, 'acme-platform-agents-web'));
    const { agents } = await install(warp(files, 'acme-platform-agents-api'), { imports });
    expect(
      Object.values(agents).flatMap(({ agentType, library }) => (agentType === 'SECURITY' ? library : [])),
    ).toEqual(['general', 'acme-platform-agents-web', 'acme-platform-agents-api']);
  });

  it("speaks to no other library's reviewer, and to its own even when the operator has edited it", async () => {
    const folder = { 'library.yaml': 'reviews: [ours]', 'agents/ours/agent.md': agent('CUSTOM') };
    const files = { 'agents/critic/agent.md': agent('REVIEW'), 'skills/nod/SKILL.md': skill('Nod.') };
    const { imports, said } = await install(warp({ ...files, 'agents/ours/skills/a/SKILL.md': skill('Nod.') }), {
      folder,
    });
    const saved = { 'agents/critic/agent.md': agent('REVIEW', '', 'Edited.') };
    const { agents } = await existing(await layersWith({ imports, folder, saved }));

    expect([agents.ours.skills.length, agents.critic.skills.length]).toEqual([0, 1]);
    expect(said('leftOut')).toContain('"ours", is another library\'s judge');
  });

  it('says which review goes when it replaces its earlier version', async () => {
    const { imports } = await install(warp({ 'agents/critic/agent.md': agent('REVIEW') }));
    const { report } = (await plan(warp({ 'agents/a/agent.md': agent('SPEC') }), { imports })).value;
    expect(report.leftOut).toMatchObject([
      { note: 'The review critic, which the earlier version added, no longer runs.' },
    ]);
  });

  it("leaves a workflow's general review to the agent that had it", async () => {
    const files = { 'library.yaml': 'agents: { REVIEW: reviewer }', 'agents/reviewer/agent.md': agent('REVIEW') };
    const folder = { 'workflows/standard.md': STANDARD.replace('role: UX', 'role: REVIEW') };
    expect((await install(files, { folder })).agents.ux).toMatchObject({ name: 'reviewer', library: 'general' });
  });

  it('makes its own standard workflow the default when that keeps every review', async () => {
    const { workflow } = await install({ 'workflows/standard.md': STANDARD.replace('maxRetries: 3', 'maxRetries: 5') });
    expect(workflow).toMatchObject({ name: 'team-standard', library: 'team' });
  });

  it("says when the operator's own agent keeps the role", async () => {
    const folder = { 'agents/planner/agent.md': agent('SPEC') };
    const { agents, said } = await install(warp({ 'agents/spec/agent.md': agent('SPEC') }), { folder });
    expect(agents.plan.library).toBe('home');
    expect(said('used')).toContain('your own "planner" takes precedence');
  });
});
