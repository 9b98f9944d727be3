import { RequestRefusal } from '@andon/run-requests';
import { namesOf } from '@andon/settings';
import { nameOf, type Listed } from './projects';

/** A run changes one repository. Code takes it only when the choice is plain: the only one, or the only one named in full. */
export function chooseRepository(candidates: readonly Listed[], ticket: string): Listed {
  const words = new Set(ticket.toLowerCase().match(/[\w./:@-]*\w/g));
  // A bare name such as "api" is too often just a word, unless it is all that was said.
  const isNamed = ({ entry }: Listed): boolean =>
    namesOf(entry).some((name) => words.has(name) && (name.includes('/') || words.size === 1));
  const [only, ...others] = candidates.length === 1 ? candidates : candidates.filter(isNamed);
  if (only && others.length === 0) return only;
  const message = `Which repository is this for? The project has ${candidates.map(nameOf).join(', ')}.`;
  throw new RequestRefusal('unusable', 'ambiguous_repository', message);
}
