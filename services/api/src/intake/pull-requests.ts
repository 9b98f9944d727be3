import { quoted, type Forge, type Pull, type Review } from '@andon/forge';
import { endingOfPullRequest, keyOfRepository, type Observation, type Run } from '@andon/run';
import { Runs } from '@andon/run-requests';
import { Database } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { Conversations, fromWriters } from './conversations';
import { INTAKE, Notices } from './notices';
import type { Hosted } from './projects';
import { refusalOf } from './refusals';
import { Repairs } from './repairs';
import { keyOfIssue, Tickets } from './tickets';

/** Learns what people did with Andon's pull requests, and answers what they ask. */
@Injectable()
export class PullRequests {
  constructor(
    private readonly conversations: Conversations,
    private readonly database: Database,
    private readonly notices: Notices,
    private readonly repairs: Repairs,
    private readonly runs: Runs,
    private readonly tickets: Tickets,
  ) {}

  async examine(hosted: Hosted, forge: Forge, number: number): Promise<void> {
    const [row] = await this.database.rows<{ id: string }>(
      'SELECT id FROM runs WHERE pull_repository = $1 AND pull_number = $2 AND pull_opened_at IS NOT NULL',
      [keyOfRepository(hosted.repository), number],
    );
    if (!row) return;
    const opener = await this.runs.find(row.id);
    const pull = await forge.pull(number);
    const reviews = await fromWriters(forge, await forge.reviews(number));
    for (const observation of observationsOf(opener, pull, reviews)) {
      if (opener.observations.some(({ key }) => key === observation.key)) continue;
      await this.runs.send(
        opener.id,
        { type: 'observe', observation },
        observation.by ? `${forge.repository.forge}:${observation.by}` : INTAKE,
      );
    }

    const listed = await this.tickets.runsOf(keyOfIssue(hosted.repository, number));
    const earlier = await Promise.all(listed.map(({ id }) => this.runs.find(id)));
    const live = earlier.find((_run, index) => listed[index]?.isLive);
    if (pull.state !== 'open') {
      // A repair at work, or one with a reviewed commit, has something that a person may still want.
      if (live?.stop && live.stop.reason.code !== 'delivery_failed') await this.conversations.giveUp(live);
      return;
    }
    const comments = await fromWriters(forge, await forge.comments(number));
    if (live) return this.conversations.resume(hosted, forge, number, live, comments);
    if (!hosted.project.delivery) return;
    await this.repairs
      .consider({ hosted, forge, pull, opener, earlier, reviews, comments })
      .catch(async (error: unknown) => {
        const text = `Andon started no repair.\n\n${quoted(refusalOf(error), 4000)}`;
        await this.notices.comment(hosted.repository, number, `refused:${earlier.length}`, text);
      });
  }
}

function observationsOf(opener: Run, { state, endedAt, mergedBy }: Pull, reviews: readonly Review[]): Observation[] {
  const verdicts = reviews.flatMap(({ state: kind, id, login: by, createdAt }): Observation[] =>
    kind === 'approved' || kind === 'changes_requested'
      ? [{ kind, key: `review:${id}`, by, happenedAt: createdAt }]
      : [],
  );
  const known = endingOfPullRequest(opener)?.kind ?? 'open';
  if (state === known) return verdicts;
  const kind = state === 'open' ? 'reopened' : state;
  const happenedAt = (state !== 'open' && endedAt) || new Date().toISOString();
  return [...verdicts, { kind, key: `${kind}:${opener.observations.length}`, by: mergedBy, happenedAt }];
}
