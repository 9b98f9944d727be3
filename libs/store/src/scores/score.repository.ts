import { In, Like, Raw, type FindOperator } from 'typeorm';
import { Repository } from '../repository';
import { DailySpendEntity } from '../log/daily-spend.entity';
import { EventEntity } from '../log/event.entity';
import { RunEntity } from '../log/run.entity';
import { ScoreClaimEntity } from './score-claim.entity';
import { ScoringSpendEntity } from './scoring-spend.entity';

const withinDays = (days: number): FindOperator<Date> =>
  Raw((column) => `${column} > now() - :days * interval '1 day'`, { days }) as FindOperator<Date>;

/** `claim` and `reserve` are hand-written: each must be one conditional upsert, since any replicas call them at once. */
export class ScoreRepository extends Repository {
  /** A subject is graded once. Only `again` takes up one whose grading failed. */
  async claim(subject: string, holdMs: number, again: boolean): Promise<boolean> {
    const taken = await this.manager.query<unknown[]>(
      `INSERT INTO score_claims AS claim (subject, held_until) VALUES ($1, now() + $2 * interval '1 millisecond')
       ON CONFLICT (subject) DO UPDATE SET held_until = excluded.held_until
       WHERE $3 AND NOT claim.graded AND claim.held_until <= now() RETURNING subject`,
      [subject, holdMs, again],
    );
    return taken.length > 0;
  }

  async release(subject: string, graded: boolean): Promise<void> {
    await this.manager.update(ScoreClaimEntity, { subject }, { graded, heldUntil: () => 'now()' });
  }

  /** For a claim under which nothing was tried. */
  async withdraw(subject: string): Promise<void> {
    await this.manager.delete(ScoreClaimEntity, { subject });
  }

  /** Charges the whole allowance beforehand, so a replica that dies has paid for the most that it could spend. */
  async reserve(day: string, microUsd: number, limitMicroUsd: number): Promise<boolean> {
    const reserved = await this.manager.query<unknown[]>(
      `INSERT INTO scoring_spend AS spend SELECT $1::date, $2::bigint WHERE $2::bigint <= $3::bigint
       ON CONFLICT (day) DO UPDATE SET cost_micro_usd = spend.cost_micro_usd + $2
       WHERE spend.cost_micro_usd + $2 <= $3 RETURNING day`,
      [day, microUsd, limitMicroUsd],
    );
    return reserved.length > 0;
  }

  async refund(day: string, microUsd: number): Promise<void> {
    await this.manager.decrement(ScoringSpendEntity, { day }, 'costMicroUsd', microUsd);
  }

  async spentMicroUsd(on: 'runs' | 'scoring', day: string): Promise<number> {
    const entity = on === 'runs' ? DailySpendEntity : ScoringSpendEntity;
    return (await this.manager.findOneBy(entity, { day }))?.costMicroUsd ?? 0;
  }

  /** A stream's events, newest first: those about one run, or else those of some days. */
  events(stream: string, { run, days = 0 }: { run?: string; days?: number }): Promise<EventEntity[]> {
    const filter = run ? { body: Like(`%"runId":"${run}"%`) } : { at: withinDays(days) };
    return this.manager.find(EventEntity, { where: { stream, ...filter }, order: { seq: 'DESC' } });
  }

  /** Newest first, and none of an eval. */
  finishedRuns(query: { days: number; limit: number; project?: string }): Promise<Pick<RunEntity, 'id' | 'seq'>[]> {
    const { days, limit, project } = query;
    const status = In(['ready', 'delivered', 'needs_human']);
    return this.manager.find(RunEntity, {
      select: { id: true, seq: true },
      where: { status, evaluation: false, updatedAt: withinDays(days), ...(project !== undefined && { project }) },
      order: { updatedAt: 'DESC' },
      take: limit,
    });
  }
}
