import { keyOfRepository, type ForgeRepository, type Status } from '@andon/run';
import { RequestRefusal } from '@andon/run-requests';
import { BookmarkRepository, Database } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { createHash, randomUUID } from 'node:crypto';

/** Of one issue, pull request or thread, unless an operator starts them. */
export const MOST_RUNS = 5;

/** How the trigger of a run starts that an operator asked for. */
export const BY_REQUEST = 'request:';

export const keyOfIssue = (repository: ForgeRepository, number: number): string =>
  `${keyOfRepository(repository)}#${number}`;

export interface TicketRun {
  id: string;
  status: Status;
  /** At work, or waiting for a person. */
  isLive: boolean;
  hasOpenPullRequest: boolean;
}

/** Keeps each ticket to one run at a time, however many replicas hear of it. */
@Injectable()
export class Tickets {
  constructor(
    private readonly database: Database,
    private readonly bookmarks: BookmarkRepository,
  ) {}

  static taken(runId: string): RequestRefusal {
    return new RequestRefusal(
      'conflict',
      'ticket_taken',
      `This ticket already has ${runId}. Let it end, answer it, or cancel it.`,
    );
  }

  /** Oldest first. */
  runsOf(ticketKey: string): Promise<TicketRun[]> {
    return this.database.rows(
      `SELECT id, status, active OR status = 'needs_human' AS "isLive",
         pull_opened_at IS NOT NULL AND pull_ending IS NULL AS "hasOpenPullRequest"
       FROM runs WHERE ticket_key = $1 ORDER BY created_at`,
      [ticketKey],
    );
  }

  /** The id follows from how many runs the ticket has had, so the log's primary key settles a race. */
  async nextRunId(ticketKey: string): Promise<string> {
    const earlier = await this.runsOf(ticketKey);
    const live = earlier.find((run) => run.isLive);
    if (live) throw Tickets.taken(live.id);
    // Two installations may serve one repository, and must not choose the same branch.
    const salt = await this.bookmarks.setOnce('installation', randomUUID());
    return `run-${createHash('sha256').update(`${salt} ${ticketKey} ${earlier.length}`).digest('hex').slice(0, 10)}`;
  }
}
