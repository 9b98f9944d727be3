import { escapeMarkdown } from '@andon/forge';
import type { Evidence } from '@andon/run';

/** By artifact, or else why the pictures cannot be shown. */
export type Hosting = { urls: Map<string, string>; until?: Date } | { refusal: string };

export interface Gallery {
  runId: string;
  commit: string;
  reviews: { node: string; evidence: Evidence[] }[];
  hosting: Hosting;
}

/** Below GitHub's 65,536. */
const MOST_CHARACTERS = 55_000;

function blocksOf(evidence: readonly Evidence[], urls: Map<string, string>): string[] {
  const shown = ({ artifact, mediaType }: Evidence, words: string): string =>
    `${mediaType.startsWith('image/') ? '!' : ''}[${words}](<${urls.get(artifact)}>)`;
  return evidence
    .filter(({ of }) => of === 'change')
    .map((after) => {
      if (after.kind === 'recording') return `**Recording**\n\n${shown(after, 'The recording')}`;
      const before = evidence.find(({ of, label }) => of === 'base' && label === after.label);
      const isSame = before?.artifact === after.artifact;
      const heading = `**${escapeMarkdown(after.label)}**${isSame ? ' looks as it did before.' : ''}`;
      if (!before || isSame) return `${heading}\n\n${shown(after, 'With the change')}`;
      return `${heading}\n\n| Before | After |\n| --- | --- |\n| ${shown(before, 'Before')} | ${shown(after, 'After')} |`;
    });
}

export function renderEvidence({ runId, commit, reviews, hosting }: Gallery): string {
  const opening = `### The running product\n\nAs Andon's reviewers saw it at commit ${commit} (\`${runId}\`).`;
  if ('refusal' in hosting)
    return `${opening}\n\nThe pictures are in Andon's console, and not here. ${hosting.refusal}`;

  const blocks = reviews.flatMap(({ node, evidence }) => [
    `#### ${escapeMarkdown(node)}`,
    ...blocksOf(evidence, hosting.urls),
  ]);
  let characters = 0;
  const fitting = blocks.filter((block) => (characters += block.length + 2) < MOST_CHARACTERS);
  return [
    opening,
    ...fitting,
    ...(fitting.length < blocks.length ? ["More pictures are in Andon's console."] : []),
    ...(hosting.until ? [`These links expire on ${hosting.until.toISOString().slice(0, 10)}.`] : []),
  ].join('\n\n');
}
