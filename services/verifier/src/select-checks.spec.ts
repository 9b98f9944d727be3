import { selectChecks } from './select-checks';

const web = { run: 'npm test', cwd: 'web', paths: ['web/**'] };
const api = { run: 'go test ./...', cwd: "it's api", paths: ['api'] };
const [WEB, API] = ['cd web || exit; npm test', `cd './it'\\''s api' || exit; go test ./...`];

it.each([
  ['no entries', [], ['a'], [], []],
  ['no files', [web, api], [], [web, api], []],
  ['files that no entry concerns', [web, api], ['README.md'], [web, api], []],
  ['a file of one package', [web, api], ['README.md', 'api/main.go'], [api], [WEB]],
  ['a file of the other', [web, api], ['web/a.js'], [web], [API]],
  ['an entry without paths', ['make lint', web], ['README.md'], ['make lint'], [WEB]],
])('chooses checks for %s', (_, entries, files, chosen, skipped) => {
  expect(selectChecks(entries, files)).toEqual({ entries: chosen, skipped });
});
