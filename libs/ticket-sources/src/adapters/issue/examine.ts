import { hasAndonMarker, unlessMissing, type Action, type Comment, type Issue } from '@andon/forge';
import type { TicketRun } from '@andon/store';
import type { HostedRepository } from '../../repositories';
import { BY_REQUEST, MOST_RUNS, type Intake } from '../../ticket-source';
import { Conversation, fromWriters } from './conversation';
import { ticketOfIssue } from './issue-ticket';
import { Snapshots } from './snapshots';
import { hasLabel, isWriter, mentions, TRIGGER_AGE_MS } from './triggers';
import { unseenText, type Unseen } from './unseen-text';

interface Trigger extends Action {
  key: string;
}

/** Decides what an issue needs from how it stands on the forge now, so that looking twice does no harm. */
export async function examine(intake: Intake, hosted: HostedRepository, number: number): Promise<void> {
  const forge = await intake.connect(hosted.repository);
  const issue = await forge.issue(number).catch(unlessMissing);
  if (issue?.isPullRequest) return intake.examinePullRequest(hosted, forge, number);
  if (!issue) return;

  const conversation = new Conversation(intake, hosted, forge, number);
  const { ticketKey } = conversation;
  const earlier = await intake.ticketRuns.ofTicket(ticketKey);
  const latest = earlier.find((run) => run.isLive);
  const live = latest && (await intake.findRun(latest.id));
  if (!issue.isOpen) {
    // An operator may run a closed issue on purpose.
    if (live && !live.trigger?.startsWith(BY_REQUEST)) await intake.cancel(live.id);
    return;
  }

  const comments = await forge.comments(number);
  const fresh: Trigger[] = [];
  for (const trigger of await triggersOf(conversation, issue, comments)) {
    const isNew = (await intake.bookmarks.get(`${ticketKey} ${trigger.key}`)) === undefined;
    if (isNew && (await isWriter(forge, trigger))) fresh.push(trigger);
  }
  // A live run already serves whatever asks for one.
  const trigger = live ? undefined : fresh.at(-1);
  if (trigger && !(await intake.hasStarted(earlier, trigger.key)))
    await start(conversation, issue, await fromWriters(forge, comments), earlier, trigger);
  for (const { key } of fresh) await intake.bookmarks.set(`${ticketKey} ${key}`);
  const snapshots = new Snapshots(intake, hosted, number);
  if (fresh.length > 0) await snapshots.forget();
  await snapshots.noteRead(issue.body);
  if (live?.stop) await conversation.resume(live, await fromWriters(forge, comments));
}

async function start(
  conversation: Conversation,
  issue: Issue,
  comments: Comment[],
  earlier: TicketRun[],
  trigger: Trigger,
): Promise<void> {
  const { intake, hosted, forge } = conversation;
  const decline = (key: string, why: string): Promise<void> => conversation.say(key, 'Andon started no run.', why);
  const open = earlier.find((run) => run.hasOpenPullRequest)?.id;
  if (open)
    return decline(
      `${open}:open`,
      `The pull request of ${open} is still open. Request changes there, or close it first.`,
    );
  if (earlier.length >= MOST_RUNS)
    return decline('capped', `This issue has had ${MOST_RUNS} runs. Start another with: andon run ISSUE_URL`);

  const known = await new Snapshots(intake, hosted, issue.number).compareWith(issue);
  const unseen = await unseenText(forge, { issue, comments, trigger, ...known });
  if (unseen) return conversation.say(`unseen:${trigger.key}`, requestToConfirm(hosted, unseen));
  const ticket = { ...ticketOfIssue(hosted.repository, issue, comments), trigger: trigger.key };
  const started = await intake.startRun(hosted, ticket, conversation.actorOf(trigger));
  if (typeof started === 'string')
    await decline(`refused:${earlier.length}`, `${started}\nOnce that is fixed, put the label on again.`);
}

function requestToConfirm({ project }: HostedRepository, { part, isCertain }: Unseen): string {
  const cause = isCertain
    ? `A bot or someone without write access edited ${part === 'comment' ? 'a comment' : `the ${part}`} after Andon was asked.`
    : 'The forge does not say whether the text was edited after Andon was asked.';
  return `Andon started no run. ${cause}\n\nRead the issue as it is now. To confirm it, take the label \`${project.label}\` off and put it on again, or reply with \`${project.mention}\`.`;
}

/** Oldest first, as the newest vouches for the most. */
async function triggersOf(
  { hosted: { project }, forge }: Conversation,
  issue: Issue,
  comments: readonly Comment[],
): Promise<Trigger[]> {
  // An issue template can put a label on for anyone, so what counts is who put it on last.
  const labellings = hasLabel(issue, project.label) ? await forge.labellings(issue.number, project.label) : [];
  const asks = ({ body }: Issue | Comment): boolean => mentions(body, project.mention) && !hasAndonMarker(body);
  return [
    ...(asks(issue) ? [{ ...issue, key: 'body' }] : []),
    ...labellings.slice(-1).map((labelling) => ({ ...labelling, key: `label:${labelling.id}` })),
    ...comments.filter(asks).map((comment) => ({ ...comment, key: `comment:${comment.id}` })),
  ]
    .filter(({ createdAt }) => Date.now() - Date.parse(createdAt) < TRIGGER_AGE_MS)
    .sort((one, other) => Date.parse(one.createdAt) - Date.parse(other.createdAt));
}
