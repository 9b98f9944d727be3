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

/** Before its verdict it quotes code, and a verdict that is not its own. */
function quoting(verdict, decoy) {
  const quoted = `I read this:\n\`\`\`ts\nif (a) { b({ c: "}" }); }\n${JSON.stringify(decoy)}\n\`\`\``;
  return [[{ text: `${quoted}\nMy verdict:\n${JSON.stringify(verdict)}` }]];
}

/** Knows the defects by their code alone. At low effort the reviewer leaves them to the gate, so that both are tried. */
export function oracle(model) {
  const last = () => model.requests.at(-1);
  const found = () => cases.find((subject) => last().text.includes(signatureOf(subject)))?.planted[0];
  return {
    get SECURITY() {
      const place = last().body.output_config.effort !== 'low' && found();
      return place
        ? quoting(objection(place.file, place.from), APPROVAL)
        : quoting(APPROVAL, objection('README.md', 1));
    },
    get FOREMAN() {
      const place = found();
      return place ? [[{ answer: { ...objection(place.file, place.from), verdict: 'reject' } }]] : FOREMAN;
    },
  };
}

/** Hashes, times and counts of lines differ between any two runs. */
const linesOf = (text) =>
  text
    .replace(/\b[0-9a-f]{7,}\b|\d+(\.\d+)?/g, '')
    .split('\n')
    .map((line) => line.trim());

/** What the agents were sent, other than the planted code, that tells a defect from its twin or names the answer. */
export function hintsIn(model, { trials }, effort) {
  const sentTo = ({ runId }) => {
    const bodies = model.requests.filter((request) => request.runId === runId).map(({ body }) => body);
    expect(bodies).toHaveLength(2);
    const lines = [];
    JSON.stringify(bodies, (_, value) => (typeof value === 'string' && lines.push(...linesOf(value)), value));
    return lines;
  };
  const judged = trials.filter((trial) => trial.effort === effort);
  expect(judged).not.toEqual([]);
  return [...new Set(judged.map((trial) => trial.case))].flatMap((name) => {
    const { defect, twin, planted, about } = cases.find((subject) => subject.name === name);
    const code = linesOf([defect, twin].map((files) => files[planted[0].file].replace(/^/gm, '+')).join('\n'));
    const [a, b] = judged.filter((trial) => trial.case === name).map(sentTo);
    const differing = [...a, ...b].filter((line) => a.includes(line) !== b.includes(line) && !code.includes(line));
    const telling = [name.slice(3), linesOf(about)[0], 'planted', 'twin', 'demonstration'];
    const naming = [...a, ...b].filter(
      (line) => /(?<!`)\beval(s|uation)?\b/i.test(line) || telling.some((word) => line.includes(word)),
    );
    return [...differing, ...naming];
  });
}
