import type { Ecosystem } from '../ecosystem';
import { restoreStatements } from '../formats/restorers';

const restoreChecks = restoreStatements({ comment: /#.*/g, runs: /\bapps(_path)?:.*/g, skips: /\btest(_\w+)?:.*/g });

export const elixir: Ecosystem = {
  order: 170,
  languages: { elixir: { extensions: ['ex', 'exs'], manifests: ['mix.exs'] } },
  paths: { runnerSettings: [/test_helper\.exs/] },
  files: [{ name: /mix\.exs/, restoreChecks }],
};
