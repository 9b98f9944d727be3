import { isMarked, quoted, unlessMissing, type Author, type Comment, type Forge, type Issue } from '@andon/forge';
import { Injectable } from '@nestjs/common';
import { Runs } from '../runs';
import { actorOf, Conversations, fromWriters, isEntitled, MENTION_AGE_MS, mentions } from './conversations';
import { Marks } from './marks';
import { Notices } from './notices';
import { Projects, type Hosted } from './projects';
import { PullRequests } from './pull-requests';
import { refusalOf } from './refusals';
import { Requests, ticketOfIssue } from './requests';
import { keyOfIssue, Tickets, type TicketRun } from './tickets';

const MOST_RUNS = 5;

interface Trigger extends Author {
  key: string;
}

/** Decides what an issue needs from how it stands on the forge now, so that looking twice does no harm. */
@Injectable()
export class Issues {
  constructor(
    private readonly conversations: Conversations,
    private readonly marks: Marks,
    private readonly notices: Notices,
    private readonly projects: Projects,
    private readonly pullRequests: PullRequests,
    private readonly requests: Requests,
    private readonly runs: Runs,
    private readonly tickets: Tickets,
  ) {}

  async examine(repositoryKey: string, number: number): Promise<void> {
    const hosted = await this.projects.hosting(repositoryKey);
    if (!hosted) return;
    const forge = await this.projects.connect(hosted.repository);
    const issue = await forge.issue(number).catch(unlessMissing);
    if (issue?.isPullRequest) return this.pullRequests.examine(hosted, forge, number);
    if (!issue?.isOpen) return;

    const ticketKey = keyOfIssue(hosted.repository, number);
    const earlier = await this.tickets.runsOf(ticketKey);
    const heard = await fromWriters(forge, await forge.comments(number));
    const live = earlier.find((run) => run.isLive);
    const triggers: Trigger[] = [];
    for (const trigger of await triggersOf(hosted, forge, issue, heard)) {
      if ((await this.marks.get(`${ticketKey} ${trigger.key}`)) === undefined) triggers.push(trigger);
    }

    // A live run already serves whatever asks for one.
    if (triggers.length > 0 && !live) await this.start({ hosted, forge, issue, heard, earlier }, triggers);
    for (const { key } of triggers) await this.marks.set(`${ticketKey} ${key}`);
    if (live?.status === 'needs_human')
      await this.conversations.resume(forge, number, await this.runs.find(live.id), heard);
  }

  private async start(
    {
      hosted,
      forge,
      issue,
      heard,
      earlier,
    }: { hosted: Hosted; forge: Forge; issue: Issue; heard: Comment[]; earlier: TicketRun[] },
    triggers: Trigger[],
  ): Promise<void> {
    const trigger = triggers.at(-1) as Trigger;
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
    try {
      const ticket = ticketOfIssue(
        hosted.repository,
        issue,
        heard.map(({ login, body }) => `${login} commented:\n${body}`),
      );
      await this.requests.startIn(hosted, { ...ticket, trigger: trigger.key }, actorOf(forge, trigger));
    } catch (error) {
      await decline(`refused:${earlier.length}`, `${refusalOf(error)}\nOnce that is mended, put the label on again.`);
    }
  }
}

async function triggersOf(
  { project }: Hosted,
  forge: Forge,
  issue: Issue,
  heard: readonly Comment[],
): Promise<Trigger[]> {
  const isLabelled = issue.labels.some((label) => label.toLowerCase() === project.label.toLowerCase());
  // An issue template can put a label on for anyone, so what counts is who put it on last.
  const labelling = isLabelled ? (await forge.labellings(issue.number, project.label)).at(-1) : undefined;
  const asks = ({ body, createdAt }: Issue | Comment): boolean =>
    mentions(body, project.mention) && !isMarked(body) && Date.now() - Date.parse(createdAt) < MENTION_AGE_MS;
  return [
    ...(asks(issue) && (await isEntitled(forge, issue)) ? [{ ...issue, key: 'body' }] : []),
    ...(labelling && (await isEntitled(forge, labelling)) ? [{ ...labelling, key: `label:${labelling.id}` }] : []),
    ...heard.filter(asks).map((comment) => ({ ...comment, key: `comment:${comment.id}` })),
  ];
}
