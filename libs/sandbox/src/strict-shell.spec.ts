import { temporaryFolder } from '@andon/testing';
import { spawnSync } from 'node:child_process';
import { strictShell } from './strict-shell';

function run(entry: string) {
  const [program, ...args] = strictShell(entry);
  const { status, stdout, stderr } = spawnSync(program!, args, { cwd: temporaryFolder(), encoding: 'utf8' });
  return { status, output: stdout + stderr };
}

const FAIL = "sh -c 'exit 7'";

it('passes an empty entry, and one that is only a comment', () => {
  expect([run(''), run('# nothing')]).toEqual([0, 0].map((status) => ({ status, output: '' })));
});

it.each([
  `${FAIL}\necho linted`,
  `${FAIL}; echo linted`,
  `${FAIL} | tee log`,
  `echo a | ${FAIL} | cat`,
  `${FAIL} 2>&1 | tee log && echo linted`,
  `${FAIL} | tee log || exit`,
  `${FAIL} && echo built\necho linted`,
  `echo é😀 && ${FAIL} && echo built # a comment\necho linted`,
  `cd . || exit; ${FAIL}\necho linted`,
  `(${FAIL}; echo inner)\necho linted`,
  `(cd . && ${FAIL} && echo built; echo inner)\necho linted`,
  `{ ${FAIL} | cat; echo inner; } > log\necho linted`,
  `for part in a b; do [ $part = b ] || ${FAIL}; done`,
  `for part in a b; do\n  ${FAIL} && echo built\n  echo $part\ndone`,
  `echo a | while read -r part; do ${FAIL} | cat; echo $part; done`,
  `if true; then ${FAIL} | cat; fi; echo linted`,
  `if false; then :; elif false; then :; else ${FAIL} && :; fi; echo linted`,
  `case a in a) ${FAIL} | cat ;; esac; echo linted`,
  `check() { ${FAIL} | cat; echo inner; }\ncheck\necho linted`,
  `result=$(${FAIL}; echo inner)\necho linted`,
  `cat <<END | ${FAIL} | cat\ntext\nEND\necho linted`,
  `${FAIL} <<END && echo built\ntext\nEND\necho linted`,
  `${FAIL} &\ntrue &\nwait\necho linted`,
  `${FAIL} & sleep 0.1; wait`,
  `${FAIL} | cat & wait`,
  `time ${FAIL} | cat`,
  `${FAIL} && exit 0\necho linted`,
  `[ -d . ] && ${FAIL}\necho linted`,
  `(${FAIL}; echo inner) && echo linted`,
  `cd . && { ${FAIL}; echo inner; } | tee log && echo linted`,
  `for part in a b; do [ $part = b ] || ${FAIL}; done && echo linted`,
  `(${FAIL}; echo inner) || exit 1`,
  `check() { ${FAIL}; echo inner; }\nfor part in a; do check || { echo failed; exit 1; }; done`,
  `result=$(${FAIL} | tail -n 5)\necho linted`,
  `result="a $(cd . && ${FAIL} | cat)"; echo linted`,
  `result=\`${FAIL} | cat\`; echo linted`,
])('fails with the failing command of %j', (entry) => {
  const { status, output } = run(entry);
  expect(status).toBe(7);
  expect(output).not.toMatch(/^linted/m);
});

it.each([
  '! echo found\necho linted',
  '! yes | grep -q y',
  'if seq 1000000 | grep -q 1; then exit 1; fi',
  '[ -f none ] && echo ok',
  "sh -c 'echo warning; exit 7' | grep -q warning && exit 1\necho ok",
  "sh -c 'yes warning' | grep -q warning && { echo found; exit 1; } || true",
])('fails where the check %j finds what it must not', (entry) => expect(run(entry).status).toBe(1));

it.each([
  `${FAIL} || true\necho ok`,
  `${FAIL} | cat || true\necho ok`,
  `if ${FAIL} | cat; then echo ok; fi`,
  `set +e\n${FAIL}\n${FAIL} | cat\n${FAIL} && :\necho ok`,
  '[ -f none ] && . ./none\necho ok',
  'command -v no-such-program && no-such-program\necho ok',
  'grep -q x /dev/null && exit 1\necho ok',
  'grep -q x /dev/null && { echo found; exit 1; }\necho ok',
  'grep -q x /dev/null && echo found && false\necho ok',
  'count=$(grep x /dev/null | wc -l)\n[ $count = 0 ] && echo ok',
  'result=`echo \\`echo ok | cat\\` | cat`; echo $result',
  `(${FAIL}; true) && false || echo ok`,
  `(${FAIL}; true) || exit 0\necho ok`,
  `set +e\n(true; ${FAIL}) && echo no\necho ok`,
  '(true; true) && mkdir a && cd $_ && echo ok',
  '(true; true) && echo ok & wait',
  'for try in 1 2; do [ $try = 2 ] | cat && break; done; echo ok',
  '! grep -q x /dev/null\necho ok',
  'yes ok | head -n 1',
  'echo docs | grep -q src && exit 0\necho ok',
  'seq 1000000 | sed s/.*/ok/ | head -n 1',
  'sleep 60 &\nkill $!\nwait\necho ok',
  '(sleep 0 &) ; { sleep 0 & }; case a in a) sleep 0 & ;; esac; echo ok',
  'sleep 0 & first=$!\n(sleep 0 & wait)\nwait $first\nwait\necho ok',
  'cat <<END | cat\nok\nEND',
  'result=$(cat <<END | cat\nok\nEND\n)\necho $result',
  'echo ok \\\n  | cat |\n  cat # a comment',
])('passes %j, which handles its failures', (entry) => {
  expect(run(entry)).toEqual({ status: 0, output: 'ok\n' });
});

it('runs what a failure of one command leads to', () => {
  expect(run(`(cd . && ${FAIL}) || { echo the log; exit 3; }`)).toEqual({ status: 3, output: 'the log\n' });
});

it('fails a check that its reader cut short', () => {
  expect(run("sh -c 'while echo passed; do :; done' | head -n 1").status).toBe(141);
});

it('leaves braces to the tool, and reads escapes in echo', () => {
  expect(run("echo *.{js,ts} 'a\\nb'").output).toBe('*.{js,ts} a\nb\n');
});

it('names the line that failed in silence', () => {
  expect(run('true\ngrep -q x /dev/null && true\ntrue').output).toBe('Line 2 of this entry ended with exit code 1.\n');
});

it('fails an entry that is no shell script, and says why', () => {
  expect(run('echo "open')).toEqual({ status: 2, output: expect.stringContaining('unexpected EOF') });
});
