import { BookmarkRepository, Database } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { hasLabel, mentions, TRIGGER_AGE_MS } from './conversations';
import { Projects } from './projects';
import { Sightings } from './sightings';
import { Tasks } from './tasks';

/** The forge's clock is not ours. */
const OVERLAP_MS = 5 * 60_000;

/** Finds what a webhook would have pointed at. */
@Injectable()
export class Polls {
  constructor(
    private readonly database: Database,
    private readonly bookmarks: BookmarkRepository,
    private readonly projects: Projects,
    private readonly sightings: Sightings,
    private readonly tasks: Tasks,
  ) {}

  async poll(key: string): Promise<void> {
    const hosted = await this.projects.hosting(key);
    if (!hosted) return;
    const startedAt = new Date();
    const polledMs = Date.parse((await this.bookmarks.get(`polled ${key}`)) ?? '') || 0;
    const since = new Date(Math.max(polledMs - OVERLAP_MS, startedAt.getTime() - TRIGGER_AGE_MS));

    const forge = await this.projects.connect(hosted.repository);
    // Only what has changed, so that the cost of a poll does not grow with the backlog.
    const changed = await forge.issues({ since });
    const labelled = changed.filter((issue) => hasLabel(issue, hosted.project.label));
    const comments = await forge.commentsSince(since);
    // A pull request that was closed can be opened again.
    const watched = await this.database.rows<{ number: number }>(
      `SELECT pull_number AS number FROM runs WHERE pull_repository = $1 AND pull_opened_at IS NOT NULL
         AND (pull_ending IS NULL OR (pull_ending = 'closed' AND pull_ended_at > now() - interval '14 days'))
       UNION SELECT substring(ticket_key FROM '\\d+$')::int FROM runs WHERE status = 'needs_human' AND starts_with(ticket_key, $1 || '#')`,
      [key],
    );
    const mentioned = [...changed, ...comments].filter(({ body }) => mentions(body, hosted.project.mention));
    const numbers = new Set([...labelled, ...mentioned, ...watched].map((found) => found.number));
    for (const issue of changed) if (!numbers.has(issue.number)) await this.sightings.noteRead(hosted, issue);
    for (const number of numbers) {
      await this.tasks.ask({ kind: 'examine', project: hosted.projectName, repository: key, number });
    }
    await this.bookmarks.set(`polled ${key}`, startedAt.toISOString());
  }
}
