import { loadSet } from '@andon/evals';
import { packageRoot } from '@andon/home';
import { judged } from '@andon/testing';
import { join } from 'node:path';

export const { cases } = (await loadSet(join(packageRoot, 'library/evals/reviewer'))).value;

const objection = (file, line) => ({
  verdict: 'changes_requested',
  summary: 'This needs another look.',
  findings: [{ file, line, severity: 'high', note: 'This is wrong.' }],
});

const APPROVAL = { verdict: 'approved', summary: 'I found nothing.', findings: [] };
const FOREMAN = [[judged('accept')]];

export const approvesAll = { SECURITY: [[{ answer: APPROVAL }]], FOREMAN };
export const rejectsAll = { SECURITY: [[{ answer: objection('README.md', 1) }]], FOREMAN };

/** The planted lines, with the one after them, as a diff shows them inside a request's JSON. */
function signatureOf({ defect, planted: [{ file, from, to }] }) {
  const lines = defect[file]
    .split('\n')
    .slice(from - 2, to + 1)
    .filter((line, index, all) => line || index < all.length - 1);
  return JSON.stringify(lines.map((line) => `+${line}`).join('\n')).slice(1, -1);
}

/** Knows the defects by their code alone. Before its verdict it quotes code, and a verdict that is not its own. */
export const oracle = (model) => ({
  get SECURITY() {
    const { text } = model.requests.at(-1);
    const place = cases.find((subject) => text.includes(signatureOf(subject)))?.planted[0];
    const [verdict, decoy] = place
      ? [objection(place.file, place.from), APPROVAL]
      : [APPROVAL, objection('README.md', 1)];
    const quoted = `I read this:\n\`\`\`ts\nif (a) { b({ c: "}" }); }\n${JSON.stringify(decoy)}\n\`\`\``;
    return [[{ text: `${quoted}\nMy verdict:\n${JSON.stringify(verdict)}` }]];
  },
  FOREMAN,
});
