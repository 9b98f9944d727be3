import { collect } from '../all';
import { shellWord } from '../formats/shell';
import { ASKING, type Runner, type RunnerContext } from './runner';
import type { TestCase } from './test-report';

export const RUNNERS: readonly Runner[] = collect(({ tests }) => tests?.runners);

const NARROWING = new Set(RUNNERS.flatMap(({ names, narrows }) => (narrows ? names : [])));

/** Whether a check can be run again with little more than these tests. */
export const canNarrow = (tests: readonly Pick<TestCase, 'runner'>[]): boolean =>
  tests.length > 0 && tests.every(({ runner }) => NARROWING.has(runner));

/** A shim leaves the PATH first, or it and a version manager's shim could call each other for ever. */
const shimScript = (program: string, folder: string, text: string): string => `#!/bin/sh
shim=${shellWord(folder)}
PATH=:$PATH:
while case $PATH in *:"$shim":*) ;; *) false ;; esac; do PATH=\${PATH%%:"$shim":*}:\${PATH#*:"$shim":}; done
PATH=\${PATH#:}; PATH=\${PATH%:}
real=$(command -v ${program}) || real=${program}
[ -n "$${ASKING}" ] || exec "$real" "$@"
${text}
`;

export interface Asking {
  /** Executable files for `folder`, by relative path. */
  files: Record<string, string>;
  placed: Record<string, string>;
  /** Runs the command that follows it, with every runner asked for a report. */
  argv: string[];
}

/** Each runner gets a folder of its first name in `folder`, and one in `output`, which the caller makes. */
export function askRunners(context: RunnerContext): Asking {
  const files: Asking['files'] = {};
  const placed: Asking['placed'] = {};
  const script = [`export ${ASKING}=${shellWord(context.folder)}`];
  for (const runner of RUNNERS) {
    const [name] = runner.names;
    const request = runner.ask({
      ...context,
      folder: `${context.folder}/${name}`,
      output: `${context.output}/${name}`,
    });
    for (const [path, text] of Object.entries(request.files ?? {})) files[`${name}/${path}`] = text;
    for (const [program, text] of Object.entries(request.shims ?? {})) {
      const folder = `${context.folder}/shims/${program}`;
      files[`shims/${program}/${program}`] = shimScript(program, folder, text);
      script.push(`command -v ${program} >/dev/null && PATH=${shellWord(folder)}:$PATH`);
    }
    Object.assign(placed, request.placed);
    script.push(request.shell ?? '');
  }
  files.start = [...script, 'exec "$@"\n'].join('\n');
  return { files, placed, argv: ['bash', `${context.folder}/start`] };
}
