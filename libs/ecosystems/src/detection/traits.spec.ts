import { detectTraits, frameworksOf } from './traits';

const traitsOf = (files) => detectTraits({ files: Object.keys(files), read: async (path) => files[path] });
const sources = (extension, count, folder = 'src') =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${folder}/f${index}.${extension}`, '']));
const languages = async (files) => (await traitsOf(files)).languages.map(({ name }) => name);

describe("a repository's languages", () => {
  it('are none when it has no source', async () => {
    expect(await languages({})).toEqual([]);
    expect(await languages({ 'README.md': '', 'go.mod': '', go: '' })).toEqual([]);
  });

  it('come with their evidence, most files first', async () => {
    expect(
      (await traitsOf({ ...sources('py', 3), ...sources('go', 7), 'tools/x/go.mod': '', 'go.mod': '' })).languages,
    ).toEqual([
      { name: 'go', evidence: 'go.mod, and 7 of 10 source files' },
      { name: 'python', evidence: '3 of 10 source files' },
    ]);
  });

  it('leave out a stray script, unless it has a manifest', async () => {
    const files = { ...sources('rs', 30), 'tools/bump.py': '' };
    expect(await languages(files)).toEqual(['rust']);
    expect(await languages({ ...files, 'tools/pyproject.toml': '' })).toEqual(['rust', 'python']);
  });

  it('leave out vendored code and fixtures', async () => {
    expect(
      await languages({ ...sources('go', 1), ...sources('js', 50, 'vendor'), ...sources('py', 9, 'a/testdata') }),
    ).toEqual(['go']);
  });
});

describe("a repository's frameworks", () => {
  it.each([
    ['package.json', '\uFEFF{ "devDependencies": { "@nestjs/core": "1" }, "description": "react" }', 'nestjs'],
    ['pyproject.toml', '[project]\r\ndescription = "flask"\r\ndependencies = ["Django[argon2]>=5"]\r\n', 'django'],
    ['api/pyproject.toml', '[tool.poetry.dependencies]\nfastapi = "*"', 'fastapi'],
    ['requirements.txt', '# django\r\n-r base.txt\r\nFlask==3\r\nflask-login\r\n', 'flask'],
    [
      'go.mod',
      'require (\r\n\tgithub.com/labstack/echo/v4 v4.1.0\r\n\tgithub.com/gin-gonic/gin v1.0.0 // indirect\r\n)',
      'echo',
    ],
    ['Cargo.toml', '[workspace.dependencies]\nactix-web = "4"\n# axum = "1"', 'actix'],
    ['pom.xml', '<parent><groupId>org.springframework.boot</groupId></parent>', 'spring'],
    ['pyproject.toml', '[tool.poetry.group.web.dependencies]\nflask = "*"', 'flask'],
    ['requirements/base.txt', 'Django>=5', 'django'],
    ['requirements-dev.in', 'flask', 'flask'],
    ['build.gradle', "plugins {\n  id 'org.springframework.boot' version '3'\n}\n// id 'react'", 'spring'],
    ['app/build.gradle.kts', '  implementation("org.springframework.boot:spring-boot-starter:3")', 'spring'],
    ['Gemfile', "gem 'rails'", 'rails'],
  ])('are the direct dependencies in %s', async (path, text, name) => {
    expect(frameworksOf(await traitsOf({ [path]: text }), [])).toEqual([
      { name, evidence: expect.stringContaining(` in ${path}`) },
    ]);
  });

  it('include any package that a library names', async () => {
    const traits = await traitsOf({ 'requirements.txt': 'acme_orm', 'package.json': '{ not json' });
    expect(frameworksOf(traits, ['Acme-ORM', 'other'])).toEqual([
      { name: 'acme-orm', evidence: 'acme-orm in requirements.txt' },
    ]);
  });

  it('are read from a bounded number of manifests of each kind, nearest the root first', async () => {
    const packages = Array.from({ length: 10_000 }, (_, index) => `packages/p${index}/package.json`);
    const read = [];
    const files = [...packages, 'services/a/b/go.mod', 'package.json'];
    const { unread } = await detectTraits({ files, read: async (path) => (read.push(path), '{}') });
    expect([read.length, read[0], read.at(-1), unread]).toEqual([65, 'package.json', 'services/a/b/go.mod', 9937]);
  });
});
