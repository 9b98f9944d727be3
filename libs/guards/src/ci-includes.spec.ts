import { findCiIncludes } from './ci-includes';

const includesOf = (texts: Record<string, string | undefined>) =>
  findCiIncludes({ files: Object.keys(texts), read: async (path) => texts[path] });

describe('what CI takes in', () => {
  it('is nothing in an empty repository', async () => {
    expect(await includesOf({})).toEqual([]);
  });

  it('is nothing for files that are unreadable, broken or no CI', async () => {
    const texts = { '.gitlab-ci.yml': 'a: [', Jenkinsfile: 'sh "make"', 'a.yml': 'include: b.yml\nuses: ./c' };
    expect(await includesOf({ ...texts, '.buildkite/a.yml': undefined })).toEqual([]);
  });

  it('is the local actions of workflows, and theirs', async () => {
    const steps = [
      './tools/setup/',
      'actions/checkout@v4.1',
      './.github/actions/a',
      './',
      '.',
      './.',
      './a/..',
      './tools/setup/',
    ];
    expect(
      await includesOf({
        '.forgejo/workflows/ci.yml': `steps:\r\n${steps.map((used) => `  - uses: ${used}\r\n`).join('')}causes: ./src\r\n`,
        'tools/setup/action.yml': 'runs: { steps: [{ uses: ./tools/inner }] }',
        'tools/setup/action.yml.old': 'uses: ./old',
        'tools/inner/action.yaml': 'uses: ./tools/setup/\n---\nuses: { a: ./b, ./c: d }\n---\nuses: ./tools/last.',
        'tools/unused/action.yml': 'uses: ./src',
      }),
    ).toEqual(['tools/setup/', 'action.{yml,yaml}', 'tools/inner', 'tools/last.']);
  });

  it("is GitLab's local includes and child pipelines", async () => {
    const main = `
include:
  - /ci/a.yml
  - local: ci/jobs/**.yml
    rules: [{ changes: [openapi.yml] }]
  - local: ci/more/**/x.yaml
  - local: ci/env/$STAGE-\${ZONE}.yml
  - local: $FILE.yml
  - local: ci/a.yml.md
  - { project: other/one, file: docker-compose.yml }
  - template: Security/SAST.yml
deploy:
  script: !reference [.a, script]
  trigger: { include: ci/child.yml }`;
    expect(await includesOf({ '.gitlab-ci.yml': main, 'ci/jobs/deep/b.yml': 'include: ci/c.yml' })).toEqual([
      'ci/a.yml',
      'ci/jobs/**/*.yml',
      'ci/more/**/x.yaml',
      'ci/env/*-*.yml',
      '$FILE.yml',
      'ci/child.yml',
      'ci/c.yml',
    ]);
  });

  it("is Azure's templates, and not the paths that trigger it", async () => {
    expect(
      await includesOf({
        'azure-pipelines.yml': 'trigger: { paths: { include: [api.yml] } }\nextends: { template: eng/a.yml@self }',
        'eng/a.yml':
          'steps: [{ template: b.yml }, { template: /c.yml }, { template: d.yml@other }, { templates: e.yml }]',
        '.pipelines/pr.yml': 'template: ../f.yml',
      }),
    ).toEqual(['eng/a.yml', 'f.yml', 'eng/b.yml', 'c.yml']);
  });

  it('is what Jenkins loads and Buildkite uploads', async () => {
    expect(
      await includesOf({
        Jenkinsfile: `load 'ci/a.groovy'\nupload 'src'`,
        'ci/a.groovy': 'load( "ci/b.groovy")',
        '.buildkite/pipeline.yml':
          'command: buildkite-agent pipeline upload ci/c.yml; buildkite-agent pipeline upload ci/d.yaml',
      }),
    ).toEqual(['ci/a.groovy', 'ci/b.groovy', 'ci/c.yml', 'ci/d.yaml']);
  });
});
