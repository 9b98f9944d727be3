import { Database } from '@andon/store';
import { Injectable } from '@nestjs/common';

export const GRADING_TIMEOUT_MS = 5 * 60_000;
/** After this long, whoever began a grade has died. */
export const CLAIM_MS = GRADING_TIMEOUT_MS + 60_000;

export const today = (): string => new Date().toISOString().slice(0, 10);

/** Each method is one statement, so any number of replicas may call them at once. */
@Injectable()
export class ScoringClaims {
  constructor(private readonly database: Database) {}

  /** A subject is graded once. Only `again` takes up one whose grading failed. */
  async claim(subject: string, again: boolean): Promise<boolean> {
    const taken = await this.database.rows(
      `INSERT INTO score_claims AS claim (subject, held_until) VALUES ($1, now() + $2 * interval '1 millisecond')
       ON CONFLICT (subject) DO UPDATE SET held_until = excluded.held_until
       WHERE $3 AND NOT claim.graded AND claim.held_until <= now() RETURNING subject`,
      [subject, CLAIM_MS, again],
    );
    return taken.length > 0;
  }

  async release(subject: string, graded: boolean): Promise<void> {
    await this.database.rows('UPDATE score_claims SET graded = $2, held_until = now() WHERE subject = $1', [
      subject,
      graded,
    ]);
  }

  /** For a claim under which nothing was tried. */
  async withdraw(subject: string): Promise<void> {
    await this.database.rows('DELETE FROM score_claims WHERE subject = $1', [subject]);
  }

  /** Charges the whole allowance beforehand, so a replica that dies has paid for the most that it could spend. */
  async reserve(day: string, microUsd: number, limitMicroUsd: number): Promise<boolean> {
    const reserved = await this.database.rows(
      `INSERT INTO scoring_spend AS spend SELECT $1::date, $2::bigint WHERE $2::bigint <= $3::bigint
       ON CONFLICT (day) DO UPDATE SET cost_micro_usd = spend.cost_micro_usd + $2
       WHERE spend.cost_micro_usd + $2 <= $3 RETURNING day`,
      [day, microUsd, limitMicroUsd],
    );
    return reserved.length > 0;
  }

  async giveBack(day: string, microUsd: number): Promise<void> {
    await this.database.rows('UPDATE scoring_spend SET cost_micro_usd = cost_micro_usd - $2 WHERE day = $1', [
      day,
      microUsd,
    ]);
  }
}
