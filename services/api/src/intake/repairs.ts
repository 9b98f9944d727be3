import { ForgeError, quoted, type Comment, type FailedCheck, type Forge, type Pull, type Review } from '@andon/forge';
import { RepositoryError } from '@andon/git';
import { currentPlan, issueToClose, overridesOf, type Point, type Repair, type Run } from '@andon/run';
import { RequestRefusal } from '@andon/run-requests';
import { Secrets } from '@andon/secrets';
import { ArtifactStore, Texts } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { RunStarter, type Order } from './run-starter';
import { actorOf, Conversations, fromWriters, mentions } from './conversations';
import { INTAKE, Notices } from './notices';
import { fitting, pointOfCheck, pointOfComment, pointOfInline, pointOfReview, standingRequests } from './points';
import { Projects, type Hosted } from './projects';
import { Sources } from './sources';
import { keyOfIssue, MOST_RUNS } from './tickets';

/** An open pull request of Andon's with no live repair. `reviews` and `comments` are those of people with write access. */
export interface Standing {
  hosted: Hosted;
  forge: Forge;
  pull: Pull;
  opener: Run;
  earlier: Run[];
  reviews: Review[];
  comments: Comment[];
}

/** Starts a repair when a review, CI or a conflict calls for one that no earlier repair took up. */
@Injectable()
export class Repairs {
  constructor(
    private readonly artifacts: ArtifactStore,
    private readonly conversations: Conversations,
    private readonly notices: Notices,
    private readonly projects: Projects,
    private readonly secrets: Secrets,
    private readonly sources: Sources,
    private readonly starter: RunStarter,
    private readonly texts: Texts,
  ) {}

  async consider(standing: Standing): Promise<void> {
    const { hosted, forge, pull, opener, earlier } = standing;
    const taken = new Set(earlier.flatMap((run) => run.repair?.pointKeys ?? []));
    const { asker, said } = await this.askedFor(standing, taken);

    // CI on a commit that a person pushed is that person's to read.
    const isOwnHead = [opener, ...earlier].some((run) => run.reviewedCommit === pull.head);
    const failures = isOwnHead && !taken.has(`ci:${pull.head}`) ? await this.failedChecks(standing) : [];
    const mayConflict = !pull.mergeable && !taken.has(`conflict:${pull.head}`);
    if (!asker && failures.length === 0 && !mayConflict) return;
    if (earlier.length >= MOST_RUNS)
      throw new RequestRefusal(
        'conflict',
        'capped',
        `This pull request has had ${MOST_RUNS} repairs. It is yours from here.`,
      );

    const start = await this.startingPoint(standing);
    const conflict = start.conflicts && {
      key: `conflict:${pull.head}`,
      source: `A conflict with ${pull.baseBranch}`,
      text: start.conflicts.join('\n'),
    };
    const all = [...(conflict ? [conflict] : []), ...failures.map((check) => pointOfCheck(pull.head, check)), ...said];
    if (!asker && all.length === 0) return;

    // A review whose words are all in its inline comments is no point of its own.
    const worded = fitting(all.filter(({ text }) => text.trim() !== ''));
    const wordless = all.filter(({ text }) => text.trim() === '');
    const points =
      worded.length > 0 ? worded : wordless.slice(0, 1).map((point) => ({ ...point, text: 'It gives no reason.' }));
    const repair = await this.repairOf(
      standing,
      points,
      [...worded, ...wordless].map(({ key }) => key),
    );
    const ticketKey = keyOfIssue(hosted.repository, pull.number);
    const order: Order = {
      ...{
        project: hosted.projectName,
        ref: opener.ref ?? undefined,
        workflow: hosted.project.repairWorkflow,
        repair,
        ticketKey,
      },
      ...{ source: start.source, given: start, branch: { name: opener.branch }, trigger: repair.brief },
      ticket: await this.texts.read(opener.ticket),
      removed: { comments: 0, characters: 0 },
      // What the pull request was made under, a schedule's cap included.
      projectFile: (earlier.findLast((run) => run.reviewedCommit) ?? opener).settings.project,
      allowProtected: opener.settings.allowProtected,
      overrides: overridesOf(opener.settings),
      origin: { kind: 'issue', repository: hosted.repository, number: pull.number },
      target: await this.projects.targetOf(hosted.projectName, hosted.repository.name, pull.baseBranch),
    };
    await this.starter.start(order, asker ? actorOf(forge, asker) : INTAKE);
  }

  /** Who asks for a repair, if anyone does, with all that writers have said and no repair has taken up. */
  private async askedFor(
    { hosted, forge, pull, earlier, reviews, comments }: Standing,
    taken: ReadonlySet<string>,
  ): Promise<{ asker?: Comment; said: Point[] }> {
    const replies = (await Promise.all(earlier.map((run) => this.conversations.repliesTo(run)))).flat();
    const requests = standingRequests(reviews);
    const remarks = reviews.filter(({ state }) => state === 'commented');
    const inline = await fromWriters(forge, await forge.inlineComments(pull.number));
    const unread = [
      ...[...requests, ...remarks].map((review) => ({
        ...review,
        point: pointOfReview(review),
        isRequest: review.state === 'changes_requested',
      })),
      ...inline.map((comment) => ({ ...comment, point: pointOfInline(comment), isRequest: false })),
      ...comments
        .filter(({ id }) => !replies.includes(id))
        .map((comment) => ({ ...comment, point: pointOfComment(comment), isRequest: false })),
    ].filter(({ point }) => !taken.has(point.key));
    const askerAmong = (all: typeof unread): Comment | undefined =>
      all.findLast(({ isRequest }) => isRequest) ?? all.findLast(({ body }) => mentions(body, hosted.project.mention));

    const kept = askerAmong(unread) ? await this.conversations.unaltered(forge, pull.number, unread) : [];
    const asker = askerAmong(kept);
    return { asker, said: asker ? kept.map(({ point }) => point) : [] };
  }

  /** A missing permission is said once, and holds up no review. */
  private async failedChecks({ forge, pull }: Standing): Promise<FailedCheck[]> {
    try {
      return await forge.failedChecks(pull.head);
    } catch (error) {
      if (!(error instanceof ForgeError) || error.kind !== 'refused') throw error;
      const text = `Andon may not read this repository's checks, so failing CI starts no repair.\n\n${quoted(error.message, 1000)}`;
      await this.notices.comment(forge.repository, pull.number, 'checks', text);
      return [];
    }
  }

  /** The head of the pull request, with its base merged in if the two conflict. */
  private startingPoint({
    hosted,
    pull,
    opener,
  }: Standing): Promise<Pick<Order, 'source'> & Extract<Order['given'], { change: unknown }>> {
    const place = { url: hosted.entry.url, repository: hosted.repository };
    return this.sources.withRemote(place, async (remote) => {
      const [head, tip] = [remote.heads.get(opener.branch), remote.heads.get(pull.baseBranch)];
      if (head !== pull.head || !tip)
        throw new RepositoryError(`${opener.branch} is not where the pull request says it is.`, true);
      const merged = await remote.merge(head, [tip]);
      const base = merged.conflicts ? tip : await remote.forkPoint(head, tip);
      const stored = await this.sources.store(place, base);
      const { baseCommit, refs } = stored.source;
      const parents = await remote.parentsOf(baseCommit, head);
      const source = { ...stored.source, parents, refs: refs && { ...refs, base: pull.baseBranch } };
      const change = await remote.commit(source, merged.conflicts ? merged.tree : await remote.treeOf(head), head);
      return { source, change, conflicts: merged.conflicts };
    });
  }

  private async repairOf({ opener, earlier, pull }: Standing, points: Point[], pointKeys: string[]): Promise<Repair> {
    const cleared = points.map(async (point) => ({
      ...point,
      source: await this.secrets.clear(point.source),
      text: await this.secrets.clear(point.text),
    }));
    const delivered = [opener, ...earlier].filter((run) => run.reviewedCommit);
    const plans = delivered.flatMap((run) => currentPlan(run)?.result ?? []);
    return {
      of: opener.id,
      ordinal: earlier.length + 1,
      pullRequest: { number: pull.number, url: pull.url },
      closes: issueToClose(opener),
      brief: await this.artifacts.put(Buffer.from(JSON.stringify(await Promise.all(cleared)))),
      pointKeys,
      plans: plans.flatMap(({ report }) => report ?? []),
      explained: [...new Set(plans.flatMap(({ explained = [] }) => explained))],
      consents: [...new Set(delivered.flatMap(({ consents }) => consents))],
    };
  }
}
