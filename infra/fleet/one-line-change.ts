import type { Script, Turn } from '@andon/scripted-model';
import { judged, planned, triaged, write, wrote } from '@andon/testing';
import type { Role } from '@andon/workflow';

// The smallest ticket, with checks that take no time.

export const TICKET = 'The answer is 42.';
export const FILE = 'src/cart.js';
export const PROJECT_FILE = { name: 'andon.yaml', text: `setup: []\nverify: [test -s ${FILE}]\n` };
export const FILES = { [FILE]: 'export const answer = 41;\n', [PROJECT_FILE.name]: PROJECT_FILE.text };

/** Each role's one conversation. All but the writer begin with `first`. */
export function scriptWith(delayMsOf: (role: Role) => number, ...first: Turn[]): Script {
  const part = (role: Role, answer: Turn, turns = first): Script => ({
    [role]: [[...turns, { ...answer, delayMs: delayMsOf(role) }]],
  });
  return {
    ...part('TRIAGE', triaged()),
    ...part('SPEC', planned([FILE])),
    ...part('IMPLEMENT', wrote(), [write(FILE, 'export const answer = 42;\n')]),
    ...part('SECURITY', judged('approved')),
    ...part('UX', judged('approved')),
    ...part('FOREMAN', judged('accept')),
  };
}
