import type { EventView } from '@andon/protocol';
import { viewOf } from '../log/chain';
import { EventEntity } from '../log/event.entity';
import { Repository } from '../repository';

export interface FeedFilter {
  run?: string;
  /** With commas between them. A `*` stands for any text. */
  type?: string;
  actor?: string;
  since?: string;
  project?: string;
}

export interface FeedPage {
  events: EventView[];
  position: number;
}

const PAGE_SIZE = 500;

/** The log in the order of commit, for those who follow it. */
export class EventFeedRepository extends Repository {
  private readonly events = this.manager.getRepository(EventEntity);

  async lastPosition(): Promise<number> {
    return (await this.events.maximum('position')) ?? 0;
  }

  async positionOf(stream: string, seq: number): Promise<number | undefined> {
    return (await this.events.findOne({ select: { position: true }, where: { stream, seq } }))?.position;
  }

  async hashAt(position: number): Promise<string | undefined> {
    return (await this.events.findOne({ select: { hash: true }, where: { position } }))?.hash;
  }

  /** The position moves past events that do not match, so a rare filter does not read the same ones again. */
  async pageAfter(after: number, { run, type, actor, since, project }: FeedFilter): Promise<FeedPage> {
    // The order of positions is the order of commit, so every event up to the last is there to be found.
    const last = await this.lastPosition();
    const patterns = type?.split(',').map((each) => each.replaceAll('_', '\\_').replaceAll('*', '%'));
    const builder = this.events
      .createQueryBuilder()
      .select(['position', 'body', 'hash'])
      .where('position > :after AND position <= :last', { after, last });
    if (run) builder.andWhere({ stream: run });
    if (patterns) builder.andWhere('type LIKE ANY (:patterns)', { patterns });
    if (actor) builder.andWhere({ actor });
    if (since) builder.andWhere('at >= :since', { since });
    if (project) builder.andWhere('stream IN (SELECT id FROM runs WHERE project = :project)', { project });
    const rows = await builder.orderBy('position').limit(PAGE_SIZE).getRawMany<EventEntity>();
    return { events: rows.map(viewOf), position: rows[PAGE_SIZE - 1]?.position ?? last };
  }
}
