import type { Ecosystem } from '../ecosystem';
import { restoreStatements } from '../formats/restorers';

const restoreChecks = restoreStatements({
  comment: /<!--[^]*?(-->|$)/g,
  runs: /Include="[^"]*(test|xunit|nunit)[^"]*"|"[^"\n]+\.(cs|fs|vb)proj"|\{[\w-]+\}[^{}=]+\.Build\.0/gi,
  skips:
    /<(\w*Test\w*|RunSettings\w*|DefineConstants|\w*Default\w*Item\w*)\b[^<]*|<Compile\b[^<>]*(Remove|Exclude|Condition)=[^<>]*/g,
});

export const dotnet: Ecosystem = {
  order: 140,
  languages: { csharp: { extensions: ['cs'] } },
  paths: {
    runnerSettings: [
      /[^/]*\.(runsettings|testsettings|slnf)|([^/]+\.)?(xunit\.runner|testconfig)\.json|Directory\.Build\.(props|targets|rsp)/,
    ],
  },
  files: [{ name: /[^/]*\.((cs|fs|vb)proj|slnx?)/, restoreChecks }],
  caches: { home: ['.nuget'] },
};
