import type { Action, Comment, Forge, Issue, IssueEvent } from '@andon/forge';
import { isWriter } from './triggers';

/** A delivery showed that this person had this part before them, as it is now or otherwise. */
export interface Seen {
  login: string;
  part: 'title' | 'body';
  isCurrent: boolean;
  /** They wrote it, where otherwise they asked for a run on it. */
  isEdit: boolean;
}

export interface Unseen {
  part: 'title' | 'body' | 'comment';
  /** False when the forge does not say whether there was an edit. */
  isCertain: boolean;
}

/** `trigger` is a writer's label or mention, and `comments` the writers' ones that would join the ticket. */
export interface RunAskedFor {
  issue: Issue;
  comments: readonly Comment[];
  trigger: Action;
  seen: readonly Seen[];
  /** Andon read this same body before the trigger. */
  wasRead: boolean;
}

const timeOf = ({ createdAt }: Action): number => Date.parse(createdAt);

/** The first part of a ticket that may hold words that nobody with write access has written or seen. */
export async function unseenText(forge: Forge, asked: RunAskedFor): Promise<Unseen | undefined> {
  const { issue, comments, trigger, seen } = asked;
  const isVouchedFor = async (edit: Action | 'none', part: Unseen['part']): Promise<boolean> => {
    if (edit === 'none' || timeOf(edit) < timeOf(trigger) || (await isWriter(forge, edit))) return true;
    // Within one second, only a delivery tells which came first.
    const isShown = seen.some((found) => found.login === trigger.login && found.part === part && found.isCurrent);
    return timeOf(edit) === timeOf(trigger) && isShown;
  };

  const events = await forge.events(issue.number);
  const rename = events.findLast(({ kind }) => kind === 'rename');
  if (!(await isVouchedFor(rename ?? 'none', 'title'))) return { part: 'title', isCertain: true };

  const edit = await forge.lastEdit(issue.number, issue);
  if (!(await (edit === 'unknown' ? isBodyKnown(forge, asked, events) : isVouchedFor(edit, 'body'))))
    return { part: 'body', isCertain: edit !== 'unknown' };

  for (const comment of comments) {
    const last = await forge.lastEdit(issue.number, comment);
    // Its author has write access, and a stranger cannot edit it.
    if (last !== 'unknown' && !(await isVouchedFor(last, 'comment'))) return { part: 'comment', isCertain: true };
  }

  // The history was read after the text, and says nothing for a text that has been replaced in between.
  const { title, body } = await forge.issue(issue.number);
  if (title !== issue.title || body !== issue.body)
    throw new Error(`Issue ${issue.number} was edited while Andon read it, and is read again.`);
  return undefined;
}

/** For a forge that does not say when a body was edited, or by whom. */
async function isBodyKnown(
  forge: Forge,
  { issue, comments, trigger, seen, wasRead }: RunAskedFor,
  events: readonly IssueEvent[],
): Promise<boolean> {
  if (await isWriter(forge, issue)) return true;
  const bodies = seen.filter(({ part }) => part === 'body');
  for (const { login, isCurrent, isEdit } of bodies) {
    if (isCurrent && (isEdit ? await forge.canWrite(login) : login === trigger.login)) return true;
  }
  // Times alone cannot tell a label from a label with an edit in the same second.
  if (!wasRead || bodies.some(({ login, isEdit }) => login === trigger.login && !isEdit)) return false;
  // Nothing has happened to the issue since the asker was last at it. Another's comment could be covering an edit.
  const own = [trigger, ...events, ...comments].filter(({ login }) => login === trigger.login);
  return own.some((act) => timeOf(act) >= Date.parse(issue.updatedAt));
}
