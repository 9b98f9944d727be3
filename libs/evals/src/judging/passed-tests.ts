import { stripVTControlCharacters } from 'node:util';

const COUNTS = [
  /^(?:#|ℹ) pass +(\d+)$/gm, // node:test, tape
  /^Ran (\d+) tests? in /gm, // unittest
  /^ *Tests:? .*?\b(\d+) passed/gm, // Jest, Vitest
  /^(?:=+ )?(?:\d+ \w+, )*(\d+) passed\b.* in [\d.]+s/gm, // pytest
  /^test result: ok\. (\d+) passed/gm, // Cargo
  /^ +(\d+) (?:passing|tests? passed)\b/gm, // Mocha, AVA
];

/** How many tests the usual runners say that they passed. Code that ends its process early also exits with 0. */
export function countPassed(output: string): number {
  const text = stripVTControlCharacters(output);
  const counts = COUNTS.flatMap((pattern) => [...text.matchAll(pattern)].map(([, count]) => Number(count)));
  const goTests = text.match(/^--- PASS: /gm)?.length ?? 0;
  return counts.reduce((sum, count) => sum + count, goTests);
}
