import { ForgeError, type Comment, type FailedCheck, type Pull, type Review } from '@andon/forge';
import { RepositoryError } from '@andon/git';
import { currentPlan, issueToClose, overridesOf, type Point, type Repair, type Run } from '@andon/run';
import { unusable } from '@andon/run-requests';
import { Secrets } from '@andon/secrets';
import { ArtifactStore, Texts } from '@andon/store';
import { MOST_RUNS, targetOf } from '@andon/ticket-sources';
import { fromWriters, mentions, type Conversation } from '@andon/ticket-sources/issues';
import { Injectable } from '@nestjs/common';
import { INTAKE } from '../notices';
import { Clones } from '../runs/clones';
import { RunStarter, type NewRun } from '../runs/run-starter';
import { fitting, pointOfCheck, pointOfComment, pointOfInline, pointOfReview, openRequests } from './points';

/** An open pull request of Andon's with no live repair. `reviews` and `comments` are those of people with write access. */
interface OpenPullRequest {
  conversation: Conversation;
  pull: Pull;
  opener: Run;
  earlier: Run[];
  reviews: Review[];
  comments: Comment[];
}

type StartingPoint = Pick<NewRun, 'source'> & Extract<NewRun['given'], { change: unknown }>;

/** Starts a repair when a review, CI or a conflict calls for one that no earlier repair took up. */
@Injectable()
export class Repairs {
  constructor(
    private readonly artifacts: ArtifactStore,
    private readonly clones: Clones,
    private readonly secrets: Secrets,
    private readonly starter: RunStarter,
    private readonly texts: Texts,
  ) {}

  async consider(open: OpenPullRequest): Promise<void> {
    const { conversation, pull, opener, earlier } = open;
    const { intake, hosted, ticketKey } = conversation;
    const taken = new Set(earlier.flatMap((run) => run.repair?.pointKeys ?? []));
    const { asker, said } = await this.askedFor(open, taken);

    // CI on a commit that a person pushed is that person's to read.
    const isOwnHead = [opener, ...earlier].some((run) => run.reviewedCommit === pull.head);
    const failures = isOwnHead && !taken.has(`ci:${pull.head}`) ? await this.failedChecks(open) : [];
    const mayConflict = !pull.mergeable && !taken.has(`conflict:${pull.head}`);
    if (!asker && failures.length === 0 && !mayConflict) return;
    if (earlier.length >= MOST_RUNS)
      throw unusable('capped', `This pull request has had ${MOST_RUNS} repairs. It is yours from here.`);

    const start = await this.startingPoint(open);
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
    const keys = [...worded, ...wordless].map(({ key }) => key);
    const repair = await this.repairOf(open, points, keys);
    const run: NewRun = {
      ...{ project: hosted.projectName, ref: opener.ref ?? undefined, workflow: hosted.project.repairWorkflow, repair },
      ...{ source: start.source, given: start, branch: { name: opener.branch }, ticketKey, trigger: repair.brief },
      ticket: await this.texts.read(opener.ticket),
      removed: { comments: 0, characters: 0 },
      // What the pull request was made under, a schedule's cap included.
      projectFile: (earlier.findLast(({ reviewedCommit }) => reviewedCommit) ?? opener).settings.project,
      allowProtected: opener.settings.allowProtected,
      overrides: overridesOf(opener.settings),
      origin: { kind: 'issue', repository: hosted.repository, number: pull.number },
      target: targetOf(intake.config, hosted, pull.baseBranch),
    };
    await this.starter.start(run, { actor: asker ? conversation.actorOf(asker) : INTAKE });
  }

  /** Who asks for a repair, if anyone does, with all that writers have said and no repair has taken up. */
  private async askedFor(
    { conversation, pull, earlier, reviews, comments }: OpenPullRequest,
    taken: ReadonlySet<string>,
  ): Promise<{ asker?: Comment; said: Point[] }> {
    const { hosted, forge } = conversation;
    const replies = (await Promise.all(earlier.map((run) => conversation.repliesTo(run)))).flat();
    const requests = openRequests(reviews);
    const remarks = reviews.filter(({ state }) => state === 'commented');
    const inline = await fromWriters(forge, await forge.inlineComments(pull.number));
    const unread = [
      ...[...requests, ...remarks].map((review) => ({ ...review, point: pointOfReview(review) })),
      ...inline.map((comment) => ({ ...comment, point: pointOfInline(comment) })),
      ...comments
        .filter(({ id }) => !replies.includes(id))
        .map((comment) => ({ ...comment, point: pointOfComment(comment) })),
    ].filter(({ point }) => !taken.has(point.key));
    const askerAmong = (all: typeof unread): Comment | undefined =>
      all.findLast((said) => 'state' in said && said.state === 'changes_requested') ??
      all.findLast(({ body }) => mentions(body, hosted.project.mention));

    const kept = askerAmong(unread) ? await conversation.unaltered(unread) : [];
    const asker = askerAmong(kept);
    return { asker, said: asker ? kept.map(({ point }) => point) : [] };
  }

  /** A missing permission is said once, and holds up no review. */
  private async failedChecks({ conversation, pull }: OpenPullRequest): Promise<FailedCheck[]> {
    try {
      return await conversation.forge.failedChecks(pull.head);
    } catch (error) {
      if (!(error instanceof ForgeError) || error.kind !== 'refused') throw error;
      const text = "Andon may not read this repository's checks, so failing CI starts no repair.";
      await conversation.say('checks', text, error.message);
      return [];
    }
  }

  /** The head of the pull request, with its base merged in if the two conflict. */
  private startingPoint({ conversation, pull, opener }: OpenPullRequest): Promise<StartingPoint> {
    const { entry, repository } = conversation.hosted;
    return this.clones.withRemote(entry.url, repository, async (remote) => {
      const [head, tip] = [remote.heads.get(opener.branch), remote.heads.get(pull.baseBranch)];
      if (head !== pull.head || !tip)
        throw new RepositoryError(`${opener.branch} is not where the pull request says it is.`, true);
      const merged = await remote.merge(head, [tip]);
      const base = merged.conflicts ? tip : await remote.forkPoint(head, tip);
      const stored = await this.clones.store(entry.url, repository, base);
      const { baseCommit, refs } = stored.source;
      const parents = await remote.parentsOf(baseCommit, head);
      const source = { ...stored.source, parents, refs: refs && { ...refs, base: pull.baseBranch } };
      const change = await remote.commit(source, merged.conflicts ? merged.tree : await remote.treeOf(head), head);
      return { source, change, conflicts: merged.conflicts };
    });
  }

  private async repairOf(
    { opener, earlier, pull }: OpenPullRequest,
    points: Point[],
    pointKeys: string[],
  ): Promise<Repair> {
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
