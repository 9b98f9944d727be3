import { type AndOr, parse, type Pipeline, type PipelineNode, type Statement } from 'unbash';

// `set -e` overlooks a pipeline's earlier commands, the left side of `&&`, `!` and background jobs. `pipefail` would
// cover the first, and also turn `! git grep x | grep -q y` into a pass. So a check is written in after each of them.

const PRELUDE = [
  'exec 2>&1',
  // Braces and `echo` behave as in Debian's sh: a tool expands `**/*.{js,ts}` to more files than bash would.
  'set -e +B',
  'shopt -s inherit_errexit xpg_echo',
  'andon_check() { local status; for status; do [ "$status" = 0 ] || return "$status"; done; }',
  // A job that the entry itself has interrupted or terminated, such as a server, has not failed.
  'wait() { if [ $# != 0 ]; then builtin wait "$@"; return; fi; local job status worst=0; ' +
    'for job in ${andon_jobs[BASHPID]-}; do builtin wait "$job" 2>/dev/null && status=0 || status=$?; ' +
    'case $status in 0 | 130 | 143) ;; *) worst=$status ;; esac; done; andon_jobs[BASHPID]=; return $worst; }',
];
const NAME_LINE = `trap 'andon_status=$?; [[ $- != *e* ]] || echo "Line $LINENO of this entry ended with exit code $andon_status."' ERR`;

const CONDITIONS = ['[', 'test', 'command', 'type', 'which'];
/** These check nothing, so one that is ended because its reader has read enough has not failed. A test runner has. */
const TEXT_TOOLS = 'awk cat cut echo find git grep head ls printf sed seq sort tail tr yes'.split(' ');
const BROKEN_PIPE = 141;
const JUMPS = ['break', 'continue', 'exit', 'return'];

type Insertion = [at: number, text: string];

const nameOf = (node: PipelineNode | undefined): string => (node?.type === 'Command' && node.name?.value) || '';
const isNegated = ({ prefixes }: Pipeline): boolean => prefixes.some(({ type }) => type === 'Negation');
const isCondition = (node: PipelineNode): boolean =>
  node.type === 'TestCommand' || node.type === 'ArithmeticCommand' || CONDITIONS.includes(nameOf(node));

/** `[ -f x ] && run` and `grep -q x file && exit 1` are an `if` in fewer words. */
const isBranch = ({ commands }: AndOr): boolean =>
  commands.slice(0, -1).every(isCondition) || JUMPS.includes(nameOf(commands.at(-1)));

function inStatements(statements: readonly Statement[]): Insertion[] {
  return statements.flatMap(({ command, background, end }): Insertion[] => {
    const inner = inCommand(command);
    if (background) return [...inner, [end, ' andon_jobs[BASHPID]+=" $!"; ']];
    const isOverlooked =
      (command.type === 'AndOr' && !isBranch(command)) || (command.type === 'Pipeline' && isNegated(command));
    return isOverlooked ? [...inner, [command.end, '; andon_check $?']] : inner;
  });
}

function inPipeline({ pos, end, commands }: Pipeline): Insertion[] {
  const statuses = commands.map(
    (command, index) => `\${PIPESTATUS[${index}]${TEXT_TOOLS.includes(nameOf(command)) ? `/${BROKEN_PIPE}/0` : ''}}`,
  );
  return [[pos, '{ '], ...commands.flatMap(inCommand), [end, `; andon_check ${statuses.join(' ')}; }`]];
}

/** In the order of the text. The conditions of `if` and `while` are left as they are. */
function inCommand(node: Statement['command']): Insertion[] {
  switch (node.type) {
    case 'AndOr':
      return node.commands.flatMap(inCommand);
    case 'Pipeline':
      return isNegated(node) ? [] : inPipeline(node);
    case 'If':
      return [node.then, ...node.elif.map(({ then }) => then), node.else].flatMap((list) =>
        inStatements(list?.commands ?? []),
      );
    case 'Case':
      return node.items.flatMap(({ body }) => inStatements(body.commands));
    case 'Redirected':
      return inCommand(node.command);
    case 'Function':
      return node.body.type === 'CompoundList' ? [] : inCommand(node.body);
    case 'For':
    case 'ArithmeticFor':
    case 'While':
    case 'Subshell':
    case 'BraceGroup':
      return inStatements(node.body.commands);
    default:
      return [];
  }
}

/** Runs a setup or verify entry so that it fails where any part of it does, with both streams in the order written. */
export function strictShell(entry: string): string[] {
  const { commands, errors = [] } = parse(entry);
  const insertions = errors.length === 0 ? inStatements(commands) : [];
  const pieces = insertions.map(([at, text], index) => entry.slice(insertions[index - 1]?.[0] ?? 0, at) + text);
  // Bash names a syntax error better, and may accept what the parser did not.
  const options = [...(errors.length > 0 ? ['set -o pipefail'] : []), ...(entry.includes('\n') ? [NAME_LINE] : [])];
  const script = pieces.join('') + entry.slice(insertions.at(-1)?.[0] ?? 0);
  // On one line, so that the entry's lines keep their numbers.
  return ['bash', '-c', [...PRELUDE, ...options, script].join('; '), 'sh'];
}
