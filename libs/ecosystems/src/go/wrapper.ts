import { posix } from 'node:path';
import { type ToolCall, withoutOptions, type Wrapper } from '../reports/wrapper';
import { narrow, testsIn } from './narrow';
import { TestEvents } from './test-events';

const RUNS_NO_TESTS = /^--?(test\.)?(c|n|h|help|list|bench|fuzz)(=|$)/;

export const wrapGo: Wrapper = async (call) => {
  // `-C` has to be the first flag, before or after `test`.
  const start = /^(-C(=[^\0]*|\0[^\0]*)\0)?test(\0-C(=[^\0]*|\0[^\0]*))?(?=\0|$)/.exec(call.args.join('\0'));
  if (!start) return undefined;
  const command = start[0].split('\0');
  const rest = call.args.slice(command.length);
  if (rest.some((arg) => RUNS_NO_TESTS.test(arg))) return undefined;

  const cwd = posix.resolve(call.cwd, /-C[=\0]([^\0]*)/.exec(start[0])?.[1] ?? '');
  const flags = [...call.query(['env', 'GOFLAGS']).split(/\s+/), ...rest];
  const has = (flag: string): boolean =>
    flags.some((arg) => new RegExp(`^--?(test\\.)?${flag}(=(?!false)|$)`).test(arg));
  const events = new TestEvents({
    format: has('json') ? 'json' : has('v') ? 'verbose' : 'plain',
    print: call.print,
    record: call.record,
    fileOfTest: testFiles(call, cwd),
    fileInMessage(message) {
      const path = /^(?:vet: )?(\S+\.go):\d+/m.exec(message)?.[1];
      return path && posix.relative(call.files.root, posix.resolve(cwd, path));
    },
  });

  // A cached result would answer for a flaky test, and for one that depends on a service.
  const own = ['-json', ...(has('count') ? [] : ['-count=1'])];
  const args = withoutOptions(narrow(call, cwd, rest), /--?(test\.)?failfast(=true)?/);
  call.record({ event: 'start', runner: 'go' });
  const exitCode = await call.run(
    [...command, ...own, ...args],
    (line) => events.add(line),
    (line) => {
      events.errors.add(line);
      call.printError(line);
    },
  );
  events.end();
  const didNotStart = exitCode !== 0 && !events.hasResults;
  if (didNotStart) call.record({ event: 'broken', message: events.errors.text });
  call.record({ event: 'end', isPartial: events.isPartial || didNotStart });
  return exitCode;
};

/** Go tells only a test's package, so its file is the one there that declares it. */
function testFiles(
  { args, files, query }: ToolCall,
  cwd: string,
): (importPath: string, test: string) => string | undefined {
  const modules = query(['list', '-m', '-f', '{{.Path}} {{.Dir}}'], { cwd })
    .split('\n')
    .map((line) => /^(\S+) (.+)/.exec(line)?.slice(1) ?? [])
    .toSorted(([a = ''], [b = '']) => b.length - a.length);
  const declared = new Map<string, Map<string, string>>();

  function declarationsIn(importPath: string): Map<string, string> {
    const named = posix.resolve(cwd, posix.dirname(args.find((arg) => arg.endsWith('_test.go')) ?? ''));
    const [module = importPath, root = named] = modules.find(([path]) => `${importPath}/`.startsWith(`${path}/`)) ?? [];
    const folder = posix.join(root, importPath.slice(module.length));
    const names = files.list(folder).filter((name) => name.endsWith('_test.go'));
    return new Map(
      names.flatMap((name) => {
        const { functions, methods } = testsIn(files.read(posix.join(folder, name)));
        const file = posix.relative(files.root, posix.join(folder, name));
        return [...functions, ...methods.map((method) => `/${method}`)].map((test): [string, string] => [test, file]);
      }),
    );
  }

  return (importPath, test) => {
    const found = declared.get(importPath) ?? declarationsIn(importPath);
    declared.set(importPath, found);
    const [top = '', subtest] = test.split('/');
    return found.get(`/${subtest}`) ?? found.get(top);
  };
}
