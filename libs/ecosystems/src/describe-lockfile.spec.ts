import { describeLockfileChange, isLockfile } from '.';

type Package = [name: string, version: string, sum?: string];
const each = (write: (...entry: Package) => string) => (packages: Package[]) =>
  packages.map(([name, version, sum = 'a']) => write(name, version, sum)).join('');
const toml = each(
  (name, version, sum) => `[[package]]\nname = "${name}"\nversion = "${version}"\nchecksum = "${sum}"\n\n`,
);
const npm = (packages: Package[], more = {}) =>
  JSON.stringify({
    packages: {
      '': { name: 'shop' },
      ...Object.fromEntries(
        packages.map(([name, version, integrity]) => [`node_modules/${name}`, { version, integrity, ...more }]),
      ),
    },
  });

const FORMATS: [string, (packages: Package[]) => string][] = [
  ['package-lock.json', npm],
  [
    'web/pnpm-lock.yaml',
    (packages) =>
      `lockfileVersion: '9.0'\n\npackages:\n\n${each((name, version, sum) => `  ${name.startsWith('@') ? `'${name}@${version}'` : `${name}@${version}`}:\n    resolution: {integrity: ${sum}}\n\n`)(packages)}`,
  ],
  ['yarn.lock', each((name, version, sum) => `"${name}@^${version}":\n  version "${version}"\n  integrity ${sum}\n\n`)],
  [
    'yarn.lock',
    each((name, version, sum) => `"${name}@npm:^${version}":\n  version: ${version}\n  checksum: ${sum}\n\n`),
  ],
  ['uv.lock', toml],
  ['poetry.lock', toml],
  ['Cargo.lock', toml],
  ['pdm.lock', toml],
  ['bun.lock', each((name, version, sum) => `    "${name}": ["${name}@${version}", "", {}, "${sum}"],\n\n`)],
  [
    'Gemfile.lock',
    (packages) =>
      `GEM\n  specs:\n${each((name, version, sum) => `    ${name} (${version})\n      ${sum} (>= 1)\n`)(packages)}\nPLATFORMS\n  ruby\n`,
  ],
  [
    'composer.lock',
    (packages) => JSON.stringify({ packages: packages.map(([name, version, dist]) => ({ name, version, dist })) }),
  ],
  [
    'Pipfile.lock',
    (packages) =>
      JSON.stringify({
        _meta: { hash: {} },
        default: Object.fromEntries(packages.map(([name, version, hash]) => [name, { version: `==${version}`, hash }])),
      }),
  ],
  ['go.sum', each((name, version, sum) => `${name} ${version} h1:${sum}\n${name} ${version}/go.mod h1:b\n`)],
];

it('never calls an empty or unreadable lockfile unchanged', () => {
  const unread = [
    ['yarn.lock', ''],
    ['bun.lockb', 'binary'],
    ['package-lock.json', 'alert(1)'],
    ['package-lock.json', '{"lockfileVersion":1}'],
    ['pnpm-lock.yaml', 'packages:\n  /pen/1.0.0:\n'],
  ];
  for (const [path, text] of unread)
    expect(describeLockfileChange(path!, '', text!)).toContain('no package could be read');
});

it.each(FORMATS)('lists what %s gained, lost and swapped, however it was saved', (path, write) => {
  const before = write([
    ['ink', '1.0.0'],
    ['pen', '1.0.0'],
    ['pad', '3.0.0'],
  ]);
  const after = write([
    ['ink', '1.0.0', 'swapped'],
    ['pen', '2.0.0'],
    ['@shop/cap', '0.1.0'],
    ['pad', '3.0.0'],
  ]);
  const expected = `${path}:\nAdded (2): pen 2.0.0, @shop/cap 0.1.0\nRemoved (1): pen 1.0.0\nSame version, but another source, checksum or detail (1): ink 1.0.0`;

  expect([isLockfile(path), describeLockfileChange(path, before, after)]).toEqual([true, expected]);
  expect(describeLockfileChange(path, `\uFEFF${before.replaceAll('\n', '\r\n')}`, after)).toBe(expected);
});

it('names new hosts and install scripts', () => {
  const after = npm([['pen', '1.0.0']], { resolved: 'https://files.example/pen.tgz', hasInstallScript: true });
  expect(describeLockfileChange('package-lock.json', '', after)).toMatch(
    /install script \(1\): pen 1.0.0\nHosts .*: files\.example$/,
  );
});

it('takes no other file for a lockfile', () => {
  expect(['', 'package.json', 'my-yarn.lock', 'yarn.lock/index.js'].filter(isLockfile)).toEqual([]);
});

it('sees a swap in one of two copies of a version', () => {
  const twice = (sum: string) =>
    npm([
      ['pad/node_modules/pen', '1.0.0', sum],
      ['pen', '1.0.0', 'a'],
    ]);
  expect(describeLockfileChange('package-lock.json', twice('a'), twice('swapped'))).toContain(
    'another source, checksum or detail (1): pen 1.0.0',
  );
});

it('names a gem whose commit or checksum changed', () => {
  const lock = (value: string) =>
    `GIT\n  remote: https://example.com/pen.git\n  revision: ${value}\n  specs:\n    pen (1.0)\n\n` +
    'GEM\n  specs:\n    cap (3.0)\n    ink (2.0)\n\nDEPENDENCIES\n  ink (= 2.0)\n\n' +
    `CHECKSUMS\n  cap (3.0) sha256=c\n  ink (2.0) sha256=${value}\n`;
  expect(describeLockfileChange('Gemfile.lock', lock('a'), lock('b'))).toBe(
    'Gemfile.lock:\nSame version, but another source, checksum or detail (2): pen 1.0, ink 2.0',
  );
});

it("names the place of a Pipfile's package that has no version", () => {
  const lock = JSON.stringify({ default: { pen: { path: './pen' }, ink: { file: 'ink.zip' } } });
  expect(describeLockfileChange('Pipfile.lock', '', lock)).toBe('Pipfile.lock:\nAdded (2): pen ./pen, ink ink.zip');
});
