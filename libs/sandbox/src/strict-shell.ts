import {
  type AndOr,
  type Command,
  parse,
  type Pipeline,
  type PipelineNode,
  type Statement,
  type WordPart,
} from 'unbash';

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
const CHECK = '; andon_check $?';

type Insertion = [at: number, text: string];
type Node = Statement['command'];

interface Scope {
  /** Those that the entry defines. */
  functions: readonly string[];
  /** The output becomes a variable's value. */
  isValue?: boolean;
}

const nameOf = (node: Node | undefined): string => (node?.type === 'Command' && node.name?.value) || '';
const isNegated = ({ prefixes }: Pipeline): boolean => prefixes.some(({ type }) => type === 'Negation');
const isCondition = (node: PipelineNode): boolean =>
  node.type === 'TestCommand' || node.type === 'ArithmeticCommand' || CONDITIONS.includes(nameOf(node));
const lastOf = (node: Node | undefined): Node | undefined =>
  node?.type === 'BraceGroup' || node?.type === 'Subshell' ? node.body.commands.at(-1)?.command : node;

/** Such as `exit 1`, or `{ echo why; exit 1; }`. */
function isGivingUp(node: Node | undefined): boolean {
  const last = lastOf(node);
  return (
    last?.type === 'Command' && (nameOf(last) === 'false' || (nameOf(last) === 'exit' && last.args[0]?.text !== '0'))
  );
}

const isQuery = (node: PipelineNode): boolean =>
  node.type === 'Pipeline' ? node.commands.every(isQuery) : isCondition(node) || TEXT_TOOLS.includes(nameOf(node));

/** `[ -f x ] && run` and `grep -q x file && exit 1` are an `if` in fewer words. `make test && exit 0` is a check. */
function isBranch({ commands }: AndOr): boolean {
  const [left, last] = [commands.slice(0, -1), commands.at(-1)];
  if (left.every(isCondition) || isGivingUp(last)) return true;
  const name = nameOf(lastOf(last));
  return name === 'exit' ? left.every(isQuery) : JUMPS.includes(name);
}

/** Whether it can go on past a failure, as a list does to the left of `&&` or `||`, where `set -e` is off. */
function isList(node: Node, scope: Scope): boolean {
  switch (node.type) {
    case 'Command':
      return scope.functions.includes(nameOf(node));
    case 'AndOr':
      return node.commands.some((part) => isList(part, scope));
    case 'Pipeline':
      return !isNegated(node) && node.commands.some((part) => isList(part, scope));
    case 'Subshell':
    case 'BraceGroup':
      return node.body.commands.some(({ command }, index) => index > 0 || isList(command, scope));
    default:
      return !isCondition(node);
  }
}

function inStatements(statements: readonly Statement[], scope: Scope): Insertion[] {
  return statements.flatMap(({ command, background, end }): Insertion[] => {
    const inner = command.type === 'AndOr' ? inAndOr(command, scope, background) : inCommand(command, scope);
    if (background) return [...inner, [end, ' andon_jobs[BASHPID]+=" $!"; ']];
    const isOverlooked =
      (command.type === 'AndOr' && !isBranch(command)) || (command.type === 'Pipeline' && isNegated(command));
    return isOverlooked ? [...inner, [command.end, CHECK]] : inner;
  });
}

function inAndOr({ commands, operators }: AndOr, scope: Scope, background = false): Insertion[] {
  return commands.flatMap((command, index): Insertion[] => {
    const later = operators.slice(index).map((operator, at) => ({ operator, node: commands[index + at + 1] }));
    // `lint | grep -q warning && exit 1` must give up on a warning, however `lint` ends.
    if (later.some(({ operator, node }) => operator === '&&' && isGivingUp(node))) return [];
    const isHandled = later.some(({ operator, node }) =>
      operator === '||' ? !isGivingUp(node) : JUMPS.includes(nameOf(lastOf(node))),
    );
    // The check takes the list's place to the left of the operator.
    const standsAlone = later.length > 0 && !background && !isHandled && isList(command, scope);
    return [...inCommand(command, scope), ...(standsAlone ? [[command.end, CHECK] as Insertion] : [])];
  });
}

function inPipeline({ pos, end, commands }: Pipeline, scope: Scope): Insertion[] {
  const statuses = commands.flatMap((command, index) => {
    if (!TEXT_TOOLS.includes(nameOf(command))) return `\${PIPESTATUS[${index}]}`;
    // In `count=$(grep x file | wc -l)`, to find nothing is an answer.
    return scope.isValue && index < commands.length - 1 ? [] : `\${PIPESTATUS[${index}]/${BROKEN_PIPE}/0}`;
  });
  const inner = commands.flatMap((command) => inCommand(command, scope));
  return [[pos, '{ '], ...inner, [end, `; andon_check ${statuses.join(' ')}; }`]];
}

/**
 * For `name=$(command)`. A script with a source of its own has no places in the entry, and bash 5.2 misreads a list
 * that follows a here-document there.
 */
function inAssignments({ prefix }: Command, scope: Scope): Insertion[] {
  return prefix
    .flatMap((node) => (node.type === 'Assignment' && node.value.type === 'Word' ? (node.value.parts ?? []) : []))
    .flatMap<WordPart>((part) => (part.type === 'DoubleQuoted' ? part.parts : [part]))
    .flatMap((part) =>
      part.type === 'CommandExpansion' && part.script && part.script.source === undefined && !part.text.includes('<<')
        ? inStatements(part.script.commands, { ...scope, isValue: true })
        : [],
    );
}

/** In the order of the text. The conditions of `if` and `while` are left as they are. */
function inCommand(node: PipelineNode, scope: Scope): Insertion[] {
  switch (node.type) {
    case 'Command':
      return node.name ? [] : inAssignments(node, scope);
    case 'Pipeline':
      return isNegated(node) ? [] : inPipeline(node, scope);
    case 'If':
      return [node.then, ...node.elif.map(({ then }) => then), node.else].flatMap((list) =>
        inStatements(list?.commands ?? [], scope),
      );
    case 'Case':
      return node.items.flatMap(({ body }) => inStatements(body.commands, scope));
    case 'Redirected':
      return inCommand(node.command, scope);
    case 'Function':
      return node.body.type === 'CompoundList' ? [] : inCommand(node.body, scope);
    case 'For':
    case 'ArithmeticFor':
    case 'While':
    case 'Subshell':
    case 'BraceGroup':
      return inStatements(node.body.commands, scope);
    default:
      return [];
  }
}

/** Runs a setup or verify entry so that it fails where any part of it does, with both streams in the order written. */
export function strictShell(entry: string): string[] {
  const { commands, errors = [] } = parse(entry);
  const functions = commands.flatMap(({ command }) => (command.type === 'Function' ? command.name.value : []));
  const insertions = errors.length === 0 ? inStatements(commands, { functions }) : [];
  const pieces = insertions.map(([at, text], index) => entry.slice(insertions[index - 1]?.[0] ?? 0, at) + text);
  // Bash names a syntax error better, and may accept what the parser did not.
  const options = [...(errors.length > 0 ? ['set -o pipefail'] : []), ...(entry.includes('\n') ? [NAME_LINE] : [])];
  const script = pieces.join('') + entry.slice(insertions.at(-1)?.[0] ?? 0);
  // On one line, so that the entry's lines keep their numbers.
  return ['bash', '-c', [...PRELUDE, ...options, script].join('; '), 'sh'];
}
