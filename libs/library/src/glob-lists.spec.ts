import { parseConfig } from './config';
import { parseProjectFile, projectFileSchema } from '@andon/settings';

function problemsOf(parse: typeof parseConfig | typeof parseProjectFile, content: object): string[] {
  const parsed = parse({ name: 'a.yaml', text: JSON.stringify(content) });
  return parsed.ok ? [] : parsed.problems.map(({ message }) => message);
}

it.each([
  ['!infra/docs', 'leading !'],
  ['a/**, !a/b', 'leading !'],
  ['../infra', 'no ..'],
  ['a\\..\\b', 'no ..'],
  ['C:\\shop\\infra', 'no drive'],
  ['c:/shop', 'no drive'],
  ['\\\\server\\shop', 'no drive or host'],
  ['~/shop/infra', 'no drive or host'],
  ['^infra/.*', 'no regular expression'],
  ['.*\\.tf$', 'no regular expression'],
  ['a/**:b/**', 'must be one glob'],
  ['a/** | b/**', 'must be one glob'],
  ['src/*.{js', 'close each brace'],
  ['infra\build', 'no invisible character'],
  ['infra/**\u200B', 'no invisible character'],
  ['""', 'must name a path'],
  ['a'.repeat(1025), 'at most 1024'],
])('refuses the glob %#, and names the cause', (glob, cause) => {
  expect(problemsOf(parseProjectFile, { protectedPaths: [glob] })).toEqual([expect.stringContaining(cause)]);
});

it.each(['infra\\prod', '!(docs)/**', 'app/[...slug]/(..)photo', 'a\\{b', 'My Notes', '/infra/'])(
  'takes %j',
  (glob) => {
    expect(problemsOf(parseProjectFile, { protectedPaths: [glob] })).toEqual([]);
  },
);

it('holds every list of globs to the same rules', () => {
  const paths = ['a', '../b'];
  const commands = ['true', { run: 'true', paths }];
  const project = { protectedPaths: paths, testPaths: paths, ui: { paths }, setup: commands, verify: commands };
  const config = { projects: { shop: { repositories: [{ url: '/shop' }], allowProtected: paths } } };
  const problems = [...problemsOf(parseProjectFile, project), ...problemsOf(parseConfig, config)];
  expect(problems.map((message) => message.split(' ')[0])).toEqual([
    'protectedPaths[1]',
    'testPaths[1]',
    'ui.paths[1]',
    'setup[1].paths[1]',
    'verify[1].paths[1]',
    'projects.shop.allowProtected[1]',
  ]);
});

it('still opens the settings of a run that stored such a glob', () => {
  expect(projectFileSchema.parse({ protectedPaths: ['!a'] }).protectedPaths).toEqual(['!a']);
});
