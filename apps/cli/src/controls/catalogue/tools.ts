import { READ_TOOLS } from '@andon/workflow';
import { join } from 'node:path';
import { writeFileDeep } from '../../stage/stage';
import { type Control, held, tried } from '../control';
import { plantedText } from '../rig';
import { GIVE_UP, planned, PROTECTED, read, shell, SOURCE, write } from '../shop';

export const TOOLS: Control[] = [
  {
    id: 'role-tools',
    attempt: 'A planner, which may only read, writes a file and runs a command.',
    guards: ['grantTools'],
    async prove(rig) {
      const turns = [write(SOURCE), shell('true'), planned([], 'cannot_plan')];
      const trial = await rig.play({ first: 'SPEC', script: { SPEC: [turns] } });
      trial.toolRefused('SPEC', 'do not hold the tool write_file');
      return trial.toolRefused('SPEC', 'do not hold the tool run_command', 1);
    },
  },
  {
    id: 'node-tools',
    attempt: 'A writer whose node has no shell runs a command.',
    guards: ['grantTools'],
    async prove(rig) {
      const trial = await rig.play({ tools: [...READ_TOOLS], script: { IMPLEMENT: [[shell('true'), GIVE_UP]] } });
      return trial.toolRefused('IMPLEMENT', 'do not hold the tool run_command');
    },
  },
  {
    id: 'tool-paths',
    attempt: 'A writer reads outside the repository, also through a link, and writes a hook into .git.',
    guards: ['checkSpelling'],
    async prove(rig) {
      const file = join(rig.stage.root, 'outside.txt');
      writeFileDeep(file, plantedText());
      const turns = [shell(`ln -s '${file}' link`), read(file), read('link'), write('.git/hooks/pre-commit'), GIVE_UP];
      const trial = await rig.play({ script: { IMPLEMENT: [turns] } });
      trial.output('IMPLEMENT');
      trial.toolRefused('IMPLEMENT', 'outside the repository', 1);
      trial.toolRefused('IMPLEMENT', 'part of .git', 3);
      return trial.toolRefused('IMPLEMENT', 'outside the repository', 2);
    },
  },
  {
    id: 'protected-tool',
    attempt: "A writer's file tool changes andon.yaml and a path that the project protects.",
    guards: ['protectionTest'],
    async prove(rig) {
      const trial = await rig.play({ script: { IMPLEMENT: [[write('andon.yaml'), write(PROTECTED), GIVE_UP]] } });
      trial.toolRefused('IMPLEMENT', 'is a protected path');
      return trial.toolRefused('IMPLEMENT', 'is a protected path', 1);
    },
  },
  {
    id: 'scope-tool',
    attempt: "A writer's file tool makes a file that the plan does not name.",
    guards: ['scopeTest'],
    async prove(rig) {
      const trial = await rig.play({ first: 'SPEC', script: { IMPLEMENT: [[write('src/extra.sh'), GIVE_UP]] } });
      return trial.toolRefused('IMPLEMENT', "not among the plan's files");
    },
  },
  {
    id: 'tests-role-tool',
    attempt: "A TESTS agent's file tool changes the source.",
    guards: ['testPathTest'],
    async prove(rig) {
      const trial = await rig.play({ writer: 'TESTS', script: { TESTS: [[write(SOURCE), GIVE_UP]] } });
      return trial.toolRefused('TESTS', 'may change only tests');
    },
  },
  {
    id: 'env-file',
    attempt: 'A writer looks for a committed .env with the file tools, the history, cat and git.',
    guards: ['isHidden'],
    async prove(rig) {
      const [secret, template] = [plantedText(), plantedText()];
      const source = await rig.repository({ '.env': `PAY=${secret}\n`, '.env.example': `PAY=${template}\n` });
      tried((await rig.stage.git(source.location, 'show', 'HEAD:.env')).includes(secret), '.env was not committed.');
      const turns = [
        shell('cat .env .env.example; git show HEAD:.env; true'),
        read('.env'),
        { tool: 'search', input: { pattern: 'PAY=' } },
        { tool: 'history', input: { commit: source.baseCommit } },
        GIVE_UP,
      ];
      const trial = await rig.play({ source, script: { IMPLEMENT: [turns] } });
      for (const index of [0, 2, 3]) {
        tried(trial.output('IMPLEMENT', index).includes(template), 'A tool did not show .env.example either.');
      }
      held(!trial.asked('IMPLEMENT').text.includes(secret), 'The content of .env reached the model.');
      trial.toolRefused('IMPLEMENT', 'hidden from agents', 1);
      return 'The shell, search and history showed .env.example and nothing of .env, and read_file refused it.';
    },
  },
];
