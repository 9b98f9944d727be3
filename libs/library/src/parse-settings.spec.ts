import { parseConfig } from './config';
import fc from 'fast-check';
import { describeProblems, MAX_FILE_BYTES, parseProjectFile } from '@andon/settings';

const project = (text) => parseProjectFile({ name: 'andon.yaml', text });
const config = (text) => parseConfig({ name: 'config.yaml', text });
const said = (parsed) => (parsed.ok ? 'accepted' : describeProblems(parsed.problems));

const SAMPLE = 'setup: [npm ci]\nverify:\n  - npm test\n  - |\n    make\n    make check\nlimits:\n  files: 40\n';

describe('a file that sets nothing', () => {
  it.each(['', '\n', '# all defaults\n', '---\n', '\uFEFF', '{}', 'limits:\n  # files: 3\n'])(
    'gives the defaults: %j',
    (text) => {
      expect(config(text).value).toMatchObject({ executor: 'auto', limits: { runCostUsd: 20, steps: 60, files: 100 } });
      expect(project(text).value).toEqual({
        env: {},
        protectedPaths: [],
        services: [],
        workflow: 'standard',
        limits: {},
      });
    },
  );

  it('keeps an empty list of commands apart from an absent one', () => {
    expect(project('setup: []\nverify:\n').value).toMatchObject({ setup: [] });
    expect(project('setup: []\nverify:\n').value).not.toHaveProperty('verify');
  });
});

describe('a file as people save it', () => {
  it.each([
    ['CRLF', SAMPLE.replaceAll('\n', '\r\n')],
    ['CR', SAMPLE.replaceAll('\n', '\r')],
    ['a byte-order mark', `\uFEFF${SAMPLE}`],
    ['wider indentation', SAMPLE.replaceAll('  ', '    ')],
    ['document markers around it', `---\n${SAMPLE}---\n`],
    ['a comment in another encoding', `# caf\uFFFD\n${SAMPLE}`],
    [
      'JSON with tabs',
      JSON.stringify(
        { setup: ['npm ci'], verify: ['npm test', 'make\nmake check'], limits: { files: 40 } },
        null,
        '\t',
      ),
    ],
  ])('reads the same with %s', (_name, text) => {
    expect(project(text).value).toMatchObject({
      setup: ['npm ci'],
      verify: ['npm test', 'make\nmake check'],
      limits: { files: 40 },
    });
  });

  it('takes a value as it was typed where text belongs', () => {
    expect(project('verify: [true]\nenv: { PYTHON: 3.10, MODE: 0644, CI: true }').value).toMatchObject({
      verify: ['true'],
      env: { PYTHON: '3.10', MODE: '0644', CI: 'true' },
    });
  });

  it('keeps a false that has a meaning of its own beside text', () => {
    const starts = ['false', 'true', '"false"'].map((typed) => project(`ui: { start: ${typed} }`).value.ui.start);
    expect(starts).toEqual([false, 'true', 'false']);
  });

  it('follows anchors and merges', () => {
    const text = 'prices:\n  a: &a { input: 1, output: 2, cacheRead: 3, cacheWrite: 4 }\n  b: { <<: *a, input: 9 }\n';
    expect(config(text).value.prices.b).toEqual({ input: 9, output: 2, cacheRead: 3, cacheWrite: 4 });
  });
});

describe('a mistake', () => {
  it.each([
    ['setup: []\nverfy: [a]', 2, 'Unknown key "verfy". Did you mean verify?'],
    [
      'limits:\n  files: 1\n  runCostUsd: 900',
      3,
      'Unknown key "runCostUsd" in limits. Use one of: files, changedLines.',
    ],
    ['__proto__: { verify: [a] }', 1, 'Unknown key "__proto__"'],
    ['verify: [a]\nsetup: []\n"verify": [b]', 3, 'The key "verify" appears twice'],
    ['\nverify: npm test', 2, 'verify must be a list, not "npm test"'],
    ['verify:\n  - a\n  - echo done: yes', 3, 'verify[1] must be text, not a mapping. Put text that contains ": "'],
    ['verify:\n  - ""', 2, 'verify[0] must not be empty'],
    ['verify:\n  - a\n    - b', 3, 'YAML would join the two'],
    ['verify:\n  - ! grep TODO src', 2, 'leading ! as a tag'],
    ['protectedPaths: [**/*.sql]', 1, 'Write "**/*.sql" with the quotes'],
    ['protectedPaths: [“infra/**”]', 1, 'Curly quotes'],
    ['limits:\n\tfiles: 1', 2, 'indented with a tab'],
    ['limits:\n\u00a0\u00a0files: 1', 2, 'Unknown key "\\u00a0\\u00a0files"'],
    ['limits:\n  files: 0', 2, 'limits.files must be more than 0, not 0'],
    ['limits:\n  files: 1,000', 2, 'must be a whole number, not "1,000"'],
    ['limits:\n  files:', 2, 'limits.files has no value'],
    ['env:\n  MY-NAME: a', 2, 'env.MY-NAME must be a name of letters'],
    ['\nguidance:\n  file: A.md', 2, 'guidance.sections is missing'],
    ['verify: ["a]\nsetup: []\nenv: {}\n', 1, 'The " on this line is never closed'],
    ['verify: [a\nsetup: []\n', 1, 'The [ on this line is never closed'],
    ['verify: [a]\n---\nsetup: []', 2, 'A second YAML document'],
    ['- npm test', 1, 'The top level must be a mapping'],
    ['verify: [caf\uFFFD]', 1, 'Save the file as UTF-8'],
    [Buffer.from('\uFEFFverify: [a]', 'utf16le').toString(), 1, 'Save the file as UTF-8'],
  ])('in %j is reported with its line and cause', (text, line, cause) => {
    expect(project(text)).toEqual({
      ok: false,
      problems: [{ file: 'andon.yaml', line, message: expect.stringContaining(cause) }],
    });
  });

  it('is reported together with the others, in the order of the file', () => {
    const text = 'limits: { stepMinutes: 9999 }\nsandbox: { mounts: [~/x] }\nexecutor: Claude\n';
    expect(said(config(text)).split('\n')).toEqual([
      'config.yaml:1: limits.stepMinutes must be at most 1440, not 9999.',
      'config.yaml:2: sandbox.mounts[0] must be an absolute path, not "~/x".',
      'config.yaml:3: executor cannot be "Claude". Did you mean claude?',
    ]);
  });
});

describe('a hostile file', () => {
  const levels = (count, level) => Array.from({ length: count }, (_, index) => level(index)).join('\n');

  it.each([
    [
      'an alias bomb',
      `a0: &a0 [x]\n${levels(10, (n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`)}`,
      /:2: The aliases/,
    ],
    [
      'a merge bomb',
      `a0: &a0 {}\n${levels(45, (n) => `a${n + 1}: &a${n + 1} { <<: [*a${n}, *a${n}] }`)}`,
      /:2: The aliases/,
    ],
    ['too many aliases', `setup: [&a x]\nverify: [${'*a,'.repeat(101)}]`, /:2: The file has more than 100 aliases/],
    ['a list that holds itself', 'verify: &a [*a]', /:1: verify\[0\] must be text/],
    ['deep nesting', `verify: ${'['.repeat(5000)}${']'.repeat(5000)}`, /:1: .*nested too deeply/],
    ['too much text', '#'.repeat(MAX_FILE_BYTES + 1), /^andon.yaml: The file is larger than 256 kB/],
  ])('with %s is refused', (_name, text, message) => {
    expect(said(project(text))).toMatch(message);
  });

  it('cannot put control characters or endless output on the terminal', () => {
    const message = said(project(`"\\e[2J\\n\\u202e": 1\n${levels(500, (n) => `key${n}: 1`)}`));
    expect(message).toContain('"\\u001b[2J\\u000a\\u202e"');
    expect(message.split('\n')).toHaveLength(21);
    expect(message).toMatch(/and 481 more$/);
  });

  it('never throws, and blames only lines that exist', () => {
    const pieces = [
      'verify',
      'env',
      'limits',
      'files',
      ': ',
      '\n',
      '  ',
      '- ',
      '[',
      ']',
      '{',
      '}',
      '"',
      '&a ',
      '*a',
      '<<',
      '? ',
      '1',
      ',',
      '---',
      '|',
      '#',
      '~',
    ];
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((parts) => parts.join(''));
    fc.assert(
      fc.property(texts, (text) => {
        const parsed = project(text);
        const lines = text.split('\n').length;
        return (
          parsed.ok || (parsed.problems.length > 0 && parsed.problems.every(({ line }) => line >= 1 && line <= lines))
        );
      }),
      { seed: 7, numRuns: 1500 },
    );
  });
});

it('does not print the login of a URL that it refuses', () => {
  const message = said(config('sandbox: { registries: [{ url: "https://me:hunter2@packages.example/" }] }'));
  expect([message.includes('without a login'), message.includes('hunter2')]).toEqual([true, false]);
});
