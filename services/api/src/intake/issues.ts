import { isMarked, quoted, unlessMissing, type Act, type Comment, type Forge, type Issue } from '@andon/forge';
import { Runs } from '@andon/run-requests';
import { BookmarkRepository } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { actorOf, Conversations, fromWriters, hasLabel, isEntitled, mentions, TRIGGER_AGE_MS } from './conversations';
import { Notices } from './notices';
import { Projects, type Hosted } from './projects';
import { PullRequests } from './pull-requests';
import { refusalOf } from './refusals';
import { ticketOfIssue } from './issue-ticket';
import { Requests } from './requests';
import { Sightings } from './sightings';
import { BY_REQUEST, keyOfIssue, MOST_RUNS, Tickets, type TicketRun } from './tickets';
import { unseenText, type Unseen } from './unseen-text';

interface Trigger extends Act {
  key: string;
}

/** Decides what an issue needs from how it stands on the forge now, so that looking twice does no harm. */
@Injectable()
export class Issues {
  constructor(
    private readonly conversations: Conversations,
    private readonly bookmarks: BookmarkRepository,
    private readonly notices: Notices,
    private readonly projects: Projects,
    private readonly pullRequests: PullRequests,
    private readonly requests: Requests,
    private readonly runs: Runs,
    private readonly sightings: Sightings,
    private readonly tickets: Tickets,
  ) {}

  async examine(repositoryKey: string, number: number): Promise<void> {
    const hosted = await this.projects.hosting(repositoryKey);
    if (!hosted) return;
    const forge = await this.projects.connect(hosted.repository);
    const issue = await forge.issue(number).catch(unlessMissing);
    if (issue?.isPullRequest) return this.pullRequests.examine(hosted, forge, number);
    if (!issue) return;

    const ticketKey = keyOfIssue(hosted.repository, number);
    const earlier = await this.tickets.runsOf(ticketKey);
    const latest = earlier.find((run) => run.isLive);
    const live = latest && (await this.runs.find(latest.id));
    if (!issue.isOpen) {
      // An operator may run a closed issue on purpose.
      if (live && !live.trigger?.startsWith(BY_REQUEST)) await this.conversations.giveUp(live);
      return;
    }

    const comments = await forge.comments(number);
    const fresh: Trigger[] = [];
    for (const trigger of await triggersOf(hosted, forge, issue, comments)) {
      const isNew = (await this.bookmarks.get(`${ticketKey} ${trigger.key}`)) === undefined;
      if (isNew && (await isEntitled(forge, trigger))) fresh.push(trigger);
    }
    // A live run already serves whatever asks for one.
    const trigger = live ? undefined : fresh.at(-1);
    if (trigger)
      await this.start({ hosted, forge, issue, heard: await fromWriters(forge, comments), earlier }, trigger);
    for (const { key } of fresh) await this.bookmarks.set(`${ticketKey} ${key}`);
    if (fresh.length > 0) await this.sightings.forget(hosted, number);
    await this.sightings.noteRead(hosted, issue);
    if (live?.stop) await this.conversations.resume(hosted, forge, number, live, await fromWriters(forge, comments));
  }

  private async start(
    {
      hosted,
      forge,
      issue,
      heard,
      earlier,
    }: { hosted: Hosted; forge: Forge; issue: Issue; heard: Comment[]; earlier: TicketRun[] },
    trigger: Trigger,
  ): Promise<void> {
    const last = earlier.at(-1);
    // The run was started, and this replica died before it could note that.
    if (last && (await this.runs.find(last.id)).trigger === trigger.key) return;

    const decline = async (key: string, why: string): Promise<void> =>
      void (await this.notices.comment(
        hosted.repository,
        issue.number,
        key,
        `Andon started no run.\n\n${quoted(why, 4000)}`,
      ));
    const delivered = earlier.find((run) => run.hasOpenPullRequest);
    if (delivered)
      return decline(
        `${delivered.id}:open`,
        `The pull request of ${delivered.id} is still open. Request changes there, or close it first.`,
      );
    if (earlier.length >= MOST_RUNS)
      return decline('capped', `This issue has had ${MOST_RUNS} runs. Start another with: andon run ISSUE_URL`);
    const unseen = await unseenText(forge, { issue, heard, trigger, ...(await this.sightings.of(hosted, issue)) });
    if (unseen)
      return void (await this.notices.comment(
        hosted.repository,
        issue.number,
        `unseen:${trigger.key}`,
        requestToConfirm(hosted, unseen),
      ));
    try {
      const ticket = ticketOfIssue(hosted.repository, issue, heard);
      await this.requests.startIn(hosted, { ...ticket, trigger: trigger.key }, actorOf(forge, trigger));
    } catch (error) {
      await decline(`refused:${earlier.length}`, `${refusalOf(error)}\nOnce that is mended, put the label on again.`);
    }
  }
}

function requestToConfirm({ project }: Hosted, { part, isCertain }: Unseen): string {
  const cause = isCertain
    ? `A bot or someone without write access edited ${part === 'comment' ? 'a comment' : `the ${part}`} after Andon was asked.`
    : 'The forge does not say whether the text was edited after Andon was asked.';
  return `Andon started no run. ${cause}\n\nRead the issue as it is now. To confirm it, take the label \`${project.label}\` off and put it on again, or reply with \`${project.mention}\`.`;
}

/** Oldest first, as the newest vouches for the most. */
async function triggersOf(
  { project }: Hosted,
  forge: Forge,
  issue: Issue,
  comments: readonly Comment[],
): Promise<Trigger[]> {
  // An issue template can put a label on for anyone, so what counts is who put it on last.
  const labellings = hasLabel(issue, project.label) ? await forge.labellings(issue.number, project.label) : [];
  const asks = ({ body }: Issue | Comment): boolean => mentions(body, project.mention) && !isMarked(body);
  return [
    ...(asks(issue) ? [{ ...issue, key: 'body' }] : []),
    ...labellings.slice(-1).map((labelling) => ({ ...labelling, key: `label:${labelling.id}` })),
    ...comments.filter(asks).map((comment) => ({ ...comment, key: `comment:${comment.id}` })),
  ]
    .filter(({ createdAt }) => Date.now() - Date.parse(createdAt) < TRIGGER_AGE_MS)
    .sort((one, other) => Date.parse(one.createdAt) - Date.parse(other.createdAt));
}
