import { configSchema } from '@andon/settings';
import { temporaryFolder, writeFiles } from '@andon/testing';
import { execSync } from 'node:child_process';
import { registryChecks } from './registries';

const URL = 'https://r.example/team/';

function examine(files: Record<string, string>, sandbox = {}, env = {}) {
  const folder = temporaryFolder();
  writeFiles(folder, files);
  return registryChecks(configSchema.parse({ sandbox }), env, folder);
}

it('says nothing of an empty folder, a default registry or where a project publishes', () => {
  const pom = `<project><distributionManagement><repository><url>${URL}</url></repository></distributionManagement></project>`;
  expect(examine({})).toEqual([]);
  expect(
    examine({ '.npmrc': `registry=${execSync('npm config get registry', { cwd: '/' })}`, 'pom.xml': pom }),
  ).toEqual([]);
});

it.each([
  ['.npmrc', `\uFEFF@team:registry = ${URL}\r\n//r.example/:_authToken=planted\r\n`],
  ['.yarnrc', `"@team:registry" "${URL}"`],
  ['.yarnrc.yml', `npmScopes:\n  team:\n    npmRegistryServer: "${URL}"`],
  ['pyproject.toml', `[[tool.uv.index]]\nurl = "${URL}simple"`],
  ['pyproject.toml', `[[tool.poetry.source]]\nname = "team"\nurl = "${URL}simple/"`],
  ['uv.toml', `extra-index-url = ["${URL}"]`],
  ['pip.conf', `[global]\nindex-url = ${URL}`],
  ['requirements-dev.txt', '--extra-index-url https://me:planted@r.example/team/simple\nsix'],
  ['.cargo/config.toml', `[registries.team]\nindex = "sparse+${URL}"`],
  ['pom.xml', `<project><repositories><repository><id>a</id><url>\n${URL}</url></repository></repositories></project>`],
])('says what to set for a registry in %s, until it is set', (file, text) => {
  const [finding] = examine({ [file]: text });
  expect(finding).toMatchObject({ ok: false, detail: expect.stringContaining('`sandbox.registries`') });
  expect(finding!.detail).not.toContain('planted');
  const url = /url: "(.*?)"/.exec(finding!.detail)![1];
  expect(url!.replace('sparse+', '')).toBe(URL);
  expect(examine({ [file]: text }, { registries: [{ url }] })).toMatchObject([{ ok: true }]);
});

it('names a token variable that is not set', () => {
  const sandbox = { registries: [{ url: URL, tokenEnv: 'TEAM_TOKEN' }] };
  expect(examine({}, sandbox)).toMatchObject([{ ok: false, detail: expect.stringContaining('Set TEAM_TOKEN') }]);
  expect(examine({}, sandbox, { TEAM_TOKEN: 'a' })).toMatchObject([{ ok: true }]);
});

it('names a file that it cannot parse, without quoting it', () => {
  expect(examine({ 'uv.toml': 'token = planted' })).toMatchObject([
    { ok: false, detail: 'uv.toml could not be read, so its registries were not checked. Fix it.' },
  ]);
});
