import { hostWith, SANDBOX } from '../test/host';
import { readPackageSettings } from './registries';

it("keeps the order of the home's files, which is part of the key of setup's cache", () => {
  expect(Object.keys(readPackageSettings(hostWith({}), SANDBOX).homeFiles).slice(0, 7)).toEqual([
    ...['.npmrc', '.config/pnpm/rc', '.config/pip/pip.conf', '.config/go/env', '.config/uv/uv.toml'],
    ...['.cargo/config.toml', '.m2/settings.xml'],
  ]);
});

it("takes the host's proxy from the first ecosystem that names one", () => {
  const pip = { '.pip/pip.conf': '[global]\nproxy = http://pip.example' };
  const proxyOf = (files: Record<string, string>) =>
    readPackageSettings(hostWith(files), SANDBOX).networkDefaults.https_proxy;
  expect(proxyOf(pip)).toBe('http://pip.example');
  expect(proxyOf({ ...pip, '.npmrc': 'proxy=http://npm.example' })).toBe('http://npm.example');
});

it('does not let setup reach the address of a mirror that only blocks', () => {
  const mirror = (host: string, more = '') => `<mirror><url>http://${host}/</url>${more}</mirror>`;
  const mirrors = mirror('dummy.example', '<blocked>true</blocked>') + mirror('maven.example');
  const { registries } = readPackageSettings(
    hostWith({ '.m2/settings.xml': `<mirrors>${mirrors}</mirrors>` }),
    SANDBOX,
  );
  expect(registries.map(({ host }) => host)).toEqual(['maven.example']);
});
