import type { Ecosystem } from '../ecosystem';
import { restoreStatements } from '../formats/restorers';

const restoreChecks = restoreStatements({
  comment: /\/\/.*/g,
  runs: /\.testTarget\(\s*name:\s*"[^"]*"/g,
  skips: /\b(exclude|sources):\s*\[[^\]]*\]/g,
});

export const swift: Ecosystem = {
  order: 150,
  languages: { swift: { extensions: ['swift'], manifests: ['Package.swift'] } },
  paths: { runnerSettings: [/[^/]+\.(xctestplan|xcscheme)/] },
  files: [{ name: /Package\.swift/, restoreChecks }],
};
