import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import { manifestKindOf } from './declarations';

const merge = (path: string, base: string | undefined, changed: string) =>
  manifestKindOf(path)!.declarations.merge(base, changed);

it.each(['', 'src/index.js', '.npmrc', '.pnpmfile.cjs', '.yarnrc.yml', '.mvn/extensions.xml', 'build.rs', 'notes.txt'])(
  'takes nothing from "%s"',
  (path) => expect(manifestKindOf(path)).toBeUndefined(),
);

it.each(['requirements.txt', 'api/dev-requirements.txt', 'requirements/test.txt'])('takes all of %s', (path) =>
  expect(merge(path, 'a', 'b')).toBe('b'),
);

describe('package.json', () => {
  const base = '{ "scripts": { "prepare": "tsc" }, "dependencies": { "a": "1" } }';

  it("has the change's dependencies and the base's scripts", () => {
    const changed = '{ "scripts": { "postinstall": "x" }, "packageManager": "x", "devDependencies": { "b": "2" } }';
    expect(JSON.parse(merge('package.json', base, changed)!)).toEqual({
      scripts: { prepare: 'tsc' },
      devDependencies: { b: '2' },
    });
    expect(JSON.parse(merge('package.json', undefined, changed)!)).toEqual({ devDependencies: { b: '2' } });
  });

  it("stays the base's own text when no dependency changes, however the file was saved", () => {
    expect(merge('package.json', base, `\uFEFF${base.replace('tsc', 'x').replaceAll(' ', '\r\n')}`)).toBe(base);
  });

  it("is the change's own text when nothing else changes", () => {
    expect(merge('package.json', base, base.replace('"1"', '"2"'))).toBe(base.replace('"1"', '"2"'));
  });

  it('is refused when it is not JSON', () => expect(() => merge('package.json', base, '{')).toThrow('JSON'));
});

it("takes pnpm's catalog, and not its settings", () => {
  const merged = merge('pnpm-workspace.yaml', 'packages: [a]', 'packages: [a]\ncatalog: {b: "1"}\npnpmfile: hook.cjs');
  expect(parseYaml(merged!)).toEqual({ packages: ['a'], catalog: { b: '1' } });
});

it("takes pyproject.toml's dependencies, and not its build hooks", () => {
  const changed = '[project]\ndependencies = ["six"]\n[build-system]\nbackend-path = ["."]\n[tool.hatch]\ncode = "x"';
  expect(parseToml(merge('pyproject.toml', '[project]\n', changed)!)).toEqual({ project: { dependencies: ['six'] } });
});

describe('setup.py', () => {
  const base = 'setup(\n  name="a",\n)\n';
  const withList = (list: string) => base.replace('\n)', `\n  install_requires=${list},\n)`);

  it('is taken when only a plain list of requirements changes', () => {
    const changed = withList(`["six>=1",  # why\n 'idna']`);
    expect(merge('setup.py', base, changed)).toBe(changed);
  });

  it.each([withList('[compute()]'), withList('[f"{compute()}"]'), `import os\n${withList('["six"]')}`])(
    "stays the base's when its code changes: %j",
    (changed) => expect(merge('setup.py', base, changed)).toBe(base),
  );

  it('is left out when it is new', () => expect(merge('setup.py', undefined, base)).toBeUndefined());
});

describe('pom.xml', () => {
  const pom = (body: string) => `<project xmlns="http://maven.apache.org/POM/4.0.0">${body}</project>`;
  const plugin = (name: string, version: number) =>
    `<plugin><artifactId>${name}</artifactId><version>${version}</version></plugin>`;
  const build = (plugins: string) => `<build><plugins>${plugins}</plugins></build>`;
  const base = pom(build(plugin('compiler', 1)));

  it("has the change's dependencies and versions, and none of its plugins or command lines", async () => {
    const dependencies = '<dependencies><dependency><artifactId>lib</artifactId></dependency></dependencies>';
    const properties = '<properties><lib.version>2.0</lib.version><argLine>-javaagent:x</argLine></properties>';
    const merged = await merge(
      'pom.xml',
      base,
      pom(dependencies + properties + build(plugin('compiler', 2) + plugin('exec', 1))),
    );
    for (const part of [dependencies, '<lib.version>2.0<', build(plugin('compiler', 2))])
      expect(merged).toContain(part);
    expect(merged).not.toContain('argLine');
  });

  it("stays the base's own text when no dependency changes", async () => {
    expect(await merge('pom.xml', base, pom(`<!-- note -->\r\n<name>x</name>${build(plugin('compiler', 1))}`))).toBe(
      base,
    );
  });
});
