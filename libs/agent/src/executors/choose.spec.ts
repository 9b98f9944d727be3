import { relative } from 'node:path';
import { startScriptedModel } from '@andon/scripted-model';
import { claudeEnvironment, temporaryFolder, writeFiles } from '@andon/testing';
import { chooseExecutor } from './choose';

let model;
beforeAll(async () => {
  model = await startScriptedModel();
});
afterEach(() => expect(model.requests).toEqual([]));
afterAll(() => model.close());

const KEY = { ANTHROPIC_API_KEY: 'dummy-key' };
const signedIn = () => claudeEnvironment(model.url);
const signedOut = () => claudeEnvironment(model.url, { signedIn: false });
const refusal = (pattern, lacksKey?) => ({ ok: false, message: expect.stringMatching(pattern), lacksKey });

it.each([
  ['auto', /ANTHROPIC_API_KEY is not set.*not on PATH.*npm install/],
  ['anthropic', /ANTHROPIC_API_KEY.*Export it/],
  ['claude', /not on PATH.*npm install/],
])('names cause and remedy for %s in an empty environment', async (setting, pattern) => {
  expect(await chooseExecutor(setting, {})).toEqual(refusal(pattern, setting === 'claude' ? undefined : true));
});

it('prefers a signed-in CLI to a key, unless the API is asked for', async () => {
  expect(await chooseExecutor('auto', { ...signedIn(), ...KEY })).toEqual({ ok: true, name: 'claude' });
  expect(await chooseExecutor('anthropic', { ...signedIn(), ...KEY })).toEqual({ ok: true, name: 'anthropic' });
});

it('takes the API when the CLI has no login, unless the CLI is asked for', async () => {
  expect(await chooseExecutor('auto', { ...signedOut(), ...KEY })).toEqual({ ok: true, name: 'anthropic' });
  expect(await chooseExecutor('claude', { ...signedOut(), ...KEY })).toEqual({ ok: true, name: 'claude' });
});

it.each(['auto', 'claude'])('says how to sign in for %s', async (setting) => {
  const env = { ...signedOut(), ANTHROPIC_API_KEY: '' };
  expect(await chooseExecutor(setting, env)).toEqual(refusal(/not signed in.*claude auth login/, true));
});

it("does not count a key in the CLI's settings, which a real call would ignore", async () => {
  const env = signedOut();
  writeFiles(env.HOME, { '.claude/settings.json': JSON.stringify({ env: KEY }) });
  expect(await chooseExecutor('auto', env)).toEqual(refusal(/not signed in/, true));
});

it('quotes a CLI that is broken, and passes it over for a key', async () => {
  const folder = temporaryFolder();
  writeFiles(folder, { claude: '#!/bin/sh\necho "native binary not installed" >&2; exit 1\n' });
  const env = { PATH: folder, HOME: folder, ...KEY };

  expect(await chooseExecutor('claude', env)).toEqual(refusal(/native binary not installed.*reinstall/));
  expect(await chooseExecutor('auto', env)).toEqual({ ok: true, name: 'anthropic' });
});

it.each(['1.0.128', '2.1.9', '2.1.247'])(
  'asks for an update of Claude Code %s, and passes it over for a key',
  async (version) => {
    const folder = temporaryFolder();
    writeFiles(folder, {
      claude: `#!/bin/sh\n[ "$1" = --version ] && echo '${version} (Claude Code)' || echo '{"loggedIn": true}'\n`,
    });
    const env = { PATH: folder, HOME: folder, ...KEY };

    expect(await chooseExecutor('claude', env)).toEqual(refusal(`${version}.*2.1.248.*claude update`));
    expect(await chooseExecutor('auto', env)).toEqual({ ok: true, name: 'anthropic' });
  },
);

it('takes no CLI from a relative folder of PATH', async () => {
  const env = signedIn();
  expect(await chooseExecutor('claude', { ...env, PATH: relative('.', env.PATH) })).toEqual(refusal(/not on PATH/));
});
