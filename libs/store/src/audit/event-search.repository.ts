import type { AuditFilter } from '@andon/protocol';
import { Raw, type SelectQueryBuilder } from 'typeorm';
import { Repository } from '../repository';
import { EventEntity } from '../log/event.entity';
import { RunEntity } from '../log/run.entity';

const PAGE = 1000;

type Row = Pick<EventEntity, 'position' | 'stream' | 'seq' | 'body' | 'hash'>;
type Query = SelectQueryBuilder<EventEntity>;

/** The auditor's questions about the log. */
export class EventSearchRepository extends Repository {
  /** Newest first. */
  async page(filter: AuditFilter, limit: number, before = Number.MAX_SAFE_INTEGER): Promise<Row[]> {
    const query = (await this.matching(filter)).andWhere('position < :before', { before });
    return query.orderBy('position', 'DESC').limit(limit).getRawMany();
  }

  /** The newest `last` matches, oldest first, in batches. */
  async *all(filter: AuditFilter, last = Infinity): AsyncIterable<Row[]> {
    const query = await this.matching(filter);
    const [before] =
      last === Infinity ? [] : await query.clone().orderBy('position', 'DESC').offset(last).limit(1).getRawMany<Row>();
    query.andWhere('position > :after').orderBy('position');
    for (let after = before?.position ?? Number.MIN_SAFE_INTEGER, left = last; left > 0; left -= PAGE) {
      const rows = await query.setParameters({ after }).limit(Math.min(PAGE, left)).getRawMany<Row>();
      yield rows;
      if (rows.length < PAGE) return;
      after = (rows.at(-1) as Row).position;
    }
  }

  /** The newest `run.readied` of a run, or for a commit. */
  findReadied(of: { run: string } | { commit: string }): Promise<Omit<Row, 'body' | 'hash'> | undefined> {
    // The second is the expression of the index events_by_ready_commit.
    const test = 'run' in of ? 'stream = :run' : `substring(body FROM '"commit":"([0-9a-f]+)"') = :commit`;
    const query = this.select('position', 'stream', 'seq').where(`type = 'run.readied'`).andWhere(test, of);
    return query.orderBy('position', 'DESC').limit(1).getRawOne();
  }

  async runsInDelivery(): Promise<string[]> {
    const openSteps = Raw((column) => `${column} @> '[{"service": "delivery"}]'`);
    return (await this.manager.findBy(RunEntity, { active: true, openSteps })).map(({ id }) => id);
  }

  private async matching({ run, project, actor, type, commit, since, until }: AuditFilter): Promise<Query> {
    const conditions: [test: string, value: unknown][] = [
      ['stream = ?', run],
      ['stream IN (SELECT id FROM runs WHERE project = ?)', project],
      ['actor = ?', actor],
      type?.endsWith('*') ? ['starts_with(type, ?)', type.slice(0, -1)] : ['type = ?', type],
      ['stream = ANY (?)', commit && (await this.runsNaming(commit))],
      ['at >= ?', since && new Date(since)],
      ['at < ?', until && new Date(until)],
    ];
    const query = this.select('position', 'body', 'hash');
    for (const [index, [test, value]] of conditions.entries()) {
      if (value !== undefined) query.andWhere(test.replace('?', `:value${index}`), { [`value${index}`]: value });
    }
    return query;
  }

  private async runsNaming(commit: string): Promise<string[]> {
    // Matches `commit` and `baseCommit` at any depth. A quote inside a text is escaped, so no text can match.
    const pattern = `%ommit":"${commit.toLowerCase()}%`;
    const query = this.select('stream').where(`starts_with(stream, 'run-') AND body LIKE :pattern`, { pattern });
    return (await query.distinct().getRawMany<Row>()).map(({ stream }) => stream);
  }

  private select(...columns: (keyof Row)[]): Query {
    return this.manager.createQueryBuilder(EventEntity, 'event').select(columns);
  }
}
