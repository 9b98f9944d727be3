import { stripVTControlCharacters } from 'node:util';

const COUNTS = [
  /^(?:#|ℹ) pass +(\d+)$/gm, // node:test, tape
  /^Ran (\d+) tests? in /gm, // unittest
  /^ *Tests:? .*?\b(\d+) passed/gm, // Jest, Vitest
  /^(?:=+ )?(?:\d+ \w+, )*(\d+) passed\b.* in [\d.]+s/gm, // pytest
  /^test result: ok\. (\d+) passed/gm, // Cargo
  /^ +(\d+) (?:passing|tests? passed)\b/gm, // Mocha, AVA
];

/** Node counts a file that ran no test, or was ended before it could, as one test that passed. */
const FILE_WITHOUT_TESTS = /^(?:ok \d+ -|✔) \S+\.[cm]?[jt]sx?(?: \([\d.]+ms\))?$/gm;

/** How many tests the usual runners say that they passed. Code that ends its process early also exits with 0. */
export function countPassed(output: string): number {
  const text = stripVTControlCharacters(output);
  const counts = COUNTS.flatMap((pattern) => [...text.matchAll(pattern)].map(([, count]) => Number(count)));
  const goTests = text.match(/^--- PASS: /gm)?.length ?? 0;
  const files = text.match(FILE_WITHOUT_TESTS)?.length ?? 0;
  return Math.max(0, counts.reduce((sum, count) => sum + count, goTests) - files);
}
