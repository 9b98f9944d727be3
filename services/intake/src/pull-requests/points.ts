import type { Comment, FailedCheck, InlineComment, Review } from '@andon/forge';
import type { Point } from '@andon/run';

const MOST_POINTS = 100;
const MOST_CHARACTERS = 200_000;

/** Requests for changes that their authors have not since replaced with an approval. */
export function openRequests(reviews: readonly Review[]): Review[] {
  const isWithdrawn = (review: Review, index: number): boolean =>
    reviews.slice(index + 1).some(({ login, state }) => login === review.login && state === 'approved');
  return reviews.filter((review, index) => review.state === 'changes_requested' && !isWithdrawn(review, index));
}

function pointOf(kind: string, { id, login, url, body }: Comment, where: string): Point {
  return { key: `${kind}:${id}`, source: `${login}, ${where}`, url, text: body };
}

export const pointOfReview = (review: Review): Point =>
  pointOf('review', review, review.state === 'changes_requested' ? 'requesting changes' : 'in a review');

export const pointOfInline = (comment: InlineComment): Point =>
  pointOf('inline', comment, `at ${comment.path}${comment.line === null ? '' : `:${comment.line}`}`);

export const pointOfComment = (comment: Comment): Point => pointOf('comment', comment, 'in a comment');

export const pointOfCheck = (commit: string, { name, url, log }: FailedCheck): Point => ({
  key: `ci:${commit}`,
  source: `The CI check "${name}" failed`,
  url,
  text: log || 'It gave no log.',
});

/** Points are never cut short. Those that do not fit wait for the next repair. */
export function fitting(points: readonly Point[]): Point[] {
  let characters = 0;
  return points
    .slice(0, MOST_POINTS)
    .filter(({ text }, index) => (characters += text.length) <= MOST_CHARACTERS || index === 0);
}
