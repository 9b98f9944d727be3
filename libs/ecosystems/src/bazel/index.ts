import type { Ecosystem } from '../ecosystem';
import { restoreStatements } from '../formats/restorers';

const restoreChecks = restoreStatements({
  comment: /#.*/g,
  runs: /\b\w*test\w*\(\s*name\s*=\s*"[^"]*"|"[\w/.*-]*test[\w/.*-]*"/gi,
  skips: /"manual"|\b(exclude|args|flaky|target_compatible_with)\s*=.*/g,
});

export const bazel: Ecosystem = {
  order: 190,
  paths: { runnerSettings: [/\.bazel(rc|ignore)/] },
  files: [{ name: /BUILD(\.bazel)?/, restoreChecks }],
};
