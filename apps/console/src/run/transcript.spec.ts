import { argumentsOf, readTranscript } from './transcript';

test('an empty log has no entries', () => {
  expect(readTranscript('')).toEqual([]);
});

test('pairs each call with its result, and tells a refusal from a failure', () => {
  const log = [
    '[tool list_files]\n  {}\n',
    '[tool read_file]\n  {"path":"a"}\n\n[error]\n  There is no a.\n',
    '[tool write_file]\n  {"path":"b"}\n\n[error]\n  Refused: b is protected.\n',
    '[answer]\n  {\n    "status": "built"\n  }\n',
  ].join('\n');
  expect(readTranscript(log)).toEqual([
    { name: 'list_files', input: '{}', text: '', outcome: 'done' },
    { name: 'read_file', input: '{"path":"a"}', text: 'There is no a.', outcome: 'failed' },
    { name: 'write_file', input: '{"path":"b"}', text: 'Refused: b is protected.', outcome: 'refused' },
    { name: 'answer', text: '{\n  "status": "built"\n}' },
  ]);
});

test("a file's content passes neither for a call nor for a refusal", () => {
  const log = '[tool read_file]\n  {}\n\n[result]\n  Refused: no\n  [tool run_command]\r[error]\n';
  expect(readTranscript(log)).toMatchObject([{ name: 'read_file', outcome: 'done' }]);
});

test('keeps text that is under no heading', () => {
  expect(readTranscript('The app did not start.\n')).toEqual([{ name: 'note', text: 'The app did not start.' }]);
});

test.each([
  [
    '{"path":"a","line":3}',
    [
      ['path', 'a'],
      ['line', '3'],
    ],
  ],
  ['null', [['input', 'null']]],
  ['{"cut', [['input', '{"cut']]],
])('shows the arguments %s', (input, shown) => {
  expect(argumentsOf(input)).toEqual(shown);
});
