import type { Pull, Review } from '@andon/forge';
import { endingOfPullRequest, keyOfRepository, type Observation, type Run } from '@andon/run';
import { Runs } from '@andon/run-requests';
import { fromWriters, type Conversation } from '@andon/ticket-sources/issues';
import { Injectable } from '@nestjs/common';
import { INTAKE } from '../notices';
import { refusalOf } from '../refusals';
import { Repairs } from './repairs';

/** Learns what people did with Andon's pull requests, and answers what they ask. */
@Injectable()
export class PullRequests {
  constructor(
    private readonly repairs: Repairs,
    private readonly runs: Runs,
  ) {}

  async examine(conversation: Conversation): Promise<void> {
    const { intake, hosted, forge, number } = conversation;
    const openerId = await intake.ticketRuns.idOfOpener(keyOfRepository(hosted.repository), number);
    if (!openerId) return;
    const opener = await this.runs.find(openerId);
    const pull = await forge.pull(number);
    const reviews = await fromWriters(forge, await forge.reviews(number));
    for (const observation of observationsOf(opener, pull, reviews)) {
      if (opener.observations.some(({ key }) => key === observation.key)) continue;
      const actor = observation.by ? conversation.actorOf({ login: observation.by }) : INTAKE;
      await this.runs.send(opener.id, { type: 'observe', observation }, actor);
    }

    const listed = await intake.ticketRuns.ofTicket(conversation.ticketKey);
    const earlier = await Promise.all(listed.map(({ id }) => this.runs.find(id)));
    const live = earlier.find((_run, index) => listed[index]?.isLive);
    if (pull.state !== 'open') {
      // A repair at work, or one with a reviewed commit, has something that a person may still want.
      if (live?.stop && live.stop.reason.code !== 'delivery_failed') await intake.cancel(live.id);
      return;
    }
    const comments = await fromWriters(forge, await forge.comments(number));
    if (live) return conversation.resume(live, comments);
    if (!hosted.project.delivery) return;
    await this.repairs
      .consider({ conversation, pull, opener, earlier, reviews, comments })
      .catch((error: unknown) =>
        conversation.say(`refused:${earlier.length}`, 'Andon started no repair.', refusalOf(error)),
      );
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
