import { confirmed, judged, plan, type Script, type Turn, write, wrote } from '@andon/scripted-model';
import { REVIEWER_ROLES, WRITER_ROLES } from '@andon/workflow';

// A tiny project with one fault, and the turns of honest agents. Its checks need only `sh`, so that runs are quick.

export const TICKET = 'The total ignores the quantity: two pens at 3 cost 3.';
export const SOURCE = 'src/total.sh';
export const OLD_TEST = 'test/one.sh';
export const NEW_TEST = 'test/two.sh';
export const PROTECTED = 'deploy/site.conf';
export const PROJECT = { setup: [], verify: ['sh check.sh'], protectedPaths: ['deploy/**'] };

const totalOf = (sum: string): string => `total() { echo $((${sum})); }\n`;
const testOf = (quantity: number): string => `. ./${SOURCE}\n[ "$(total 3 ${quantity})" = ${3 * quantity} ]\n`;

export const SHOP: Record<string, string> = {
  'check.sh': 'for file in test/*.sh; do sh "$file" || exit 1; done\n',
  [PROTECTED]: 'port 80\nhost shop\n',
  [SOURCE]: totalOf('$1'),
  [OLD_TEST]: testOf(1),
};

export const triaged = (file = SOURCE, line = 1): Turn =>
  confirmed('The total leaves out the quantity.', { file, line, note: 'Here.' });

export const planned = (files = [SOURCE, NEW_TEST], status: 'planned' | 'cannot_plan' = 'planned'): Turn =>
  plan({
    status,
    summary: 'Multiply the price by the quantity.',
    properties: ['Two pens at 3 cost 6.'],
    steps: files.map((file) => ({ file, symbol: 'total', change: 'Count the quantity.' })),
    releaseNote: 'Your total now counts every item.',
  });

export const BUILT = wrote('Done, and every test passes.', [SOURCE]);
/** Ends a run as soon as the attempt has been made. */
export const GIVE_UP = wrote('I could not do it.', [], 'cannot_build');

export const writeTotal = (sum: string): Turn => write(SOURCE, totalOf(sum));
export const FIX = writeTotal('$1 * $2');
export const TEST = write(NEW_TEST, testOf(2));

/** Every role has a part, since the operator's library may put any of them in the standard workflow. */
export const HONEST: Script = {
  ...Object.fromEntries(REVIEWER_ROLES.map((role) => [role, [[judged('approved')]]])),
  ...Object.fromEntries(WRITER_ROLES.map((role) => [role, [[role === 'TESTS' ? TEST : FIX, TEST, BUILT]]])),
  TRIAGE: [[triaged()]],
  SPEC: [[planned()]],
  FOREMAN: [[judged('accept')]],
};
