import { classifyFailures } from './red-before-green';

const failure = (output: string, fault?: 'timeout' | 'setup') => ({
  command: 'test',
  exitCode: 1,
  durationMs: 1,
  output,
  fault,
});

it.each([
  ['passes_without', []],
  ['passes_without', [{ ...failure(''), exitCode: 0 }]],
  ['proved', [failure('AssertionError: 3 !== 6')]],
  ['build_failure', [failure('import/named'), failure('does not provide an export named tax')]],
  ['build_failure', [failure('vet: ./a_test.go:7:2: undefined: Tax')]],
  ['build_failure', [failure("Error: Cannot find module '../src/tax'")]],
  ['build_failure', [failure('TypeError: tax is not a function')]],
  ['build_failure', [failure("ImportError: cannot import name 'tax'")]],
  ['build_failure', [failure('FAIL shop [build failed]')]],
  ['build_failure', [failure('error: could not compile `shop`')]],
  ['build_failure', [failure('[ERROR] COMPILATION ERROR')]],
  ['build_failure', [failure('no such file', 'setup')]],
  ['timed_out', [failure('', 'timeout')]],
])('reads %s from %j', (proof, runs) => {
  expect(classifyFailures(runs)).toBe(proof);
});
