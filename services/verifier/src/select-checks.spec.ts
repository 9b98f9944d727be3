import { selectChecks } from './select-checks';

const web = { run: 'npm test', cwd: 'web', paths: ['web/**'] };
const api = { run: 'go test ./...', cwd: "it's api", paths: ['api'] };
const [WEB, API] = ['cd web || exit; npm test', `cd './it'\\''s api' || exit; go test ./...`];

it.each([
  ['no entries', [], ['a'], [], []],
  ['no files', [web, api], [], [WEB, API], []],
  ['files that no entry concerns', [web, api], ['README.md'], [WEB, API], []],
  ['a file of one package', [web, api], ['README.md', 'api/main.go'], [API], [WEB]],
  ['an entry without paths', ['make lint', web], ['README.md'], ['make lint'], [WEB]],
])('chooses checks for %s', (_, entries, files, commands, skipped) => {
  expect(selectChecks(entries, files)).toEqual({ commands, skipped });
});
