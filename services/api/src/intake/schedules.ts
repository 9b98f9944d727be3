import { log } from '@andon/bus';
import { Runs } from '@andon/run-requests';
import type { Schedule } from '@andon/settings';
import { BookmarkRepository } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { Cron } from 'croner';
import { Projects } from './projects';
import { Requests } from './requests';
import { Tickets } from './tickets';

const keyOf = (project: string, name: string): string => `schedule ${project} ${name}`;

/** Tickets that come by the clock. Times that were missed while nothing ran make one run together. */
@Injectable()
export class Schedules {
  constructor(
    private readonly bookmarks: BookmarkRepository,
    private readonly projects: Projects,
    private readonly requests: Requests,
    private readonly runs: Runs,
    private readonly tickets: Tickets,
  ) {}

  async dueAt(project: string, name: string, { cron, timezone }: Schedule): Promise<Date | undefined> {
    const key = keyOf(project, name);
    const since = (await this.bookmarks.get(key)) ?? (await this.bookmarks.setOnce(key, new Date().toISOString()));
    const next = new Cron(cron, { timezone }).nextRun(new Date(since));
    return next && next.getTime() <= Date.now() ? next : undefined;
  }

  /** A run that waits for a person holds its schedule up, and nothing else would say so. */
  async problemsOf(project: string, name: string): Promise<string[]> {
    const waiting = (await this.tickets.runsOf(keyOf(project, name))).filter(({ status }) => status === 'needs_human');
    return waiting.map(({ id }) => `The schedule ${name} is passed over while ${id} waits for a person.`);
  }

  async fire(project: string, name: string): Promise<void> {
    const schedule = (await this.projects.config()).projects[project]?.schedules[name];
    const dueAt = schedule && (await this.dueAt(project, name, schedule));
    if (!schedule || !dueAt) return;
    const [ticketKey, trigger] = [keyOf(project, name), dueAt.toISOString()];
    const earlier = await this.tickets.runsOf(ticketKey);
    const unfinished = earlier.find((run) => run.isLive || run.hasOpenPullRequest);
    const last = earlier.at(-1);
    const [listed] = await this.projects.named(project, schedule.repository);

    if (unfinished)
      log.warn(
        { project, schedule: name },
        `A schedule was passed over, as ${unfinished.id} or its pull request is still open`,
      );
    else if (listed && !(last && (await this.runs.find(last.id)).trigger === trigger)) {
      const { ticket, workflow, files } = schedule;
      await this.requests.startIn(
        listed,
        { ticket, workflow, ticketKey, trigger, origin: { kind: 'schedule', name, files } },
        `schedule:${name}`,
      );
    }
    await this.bookmarks.set(ticketKey, new Date().toISOString());
  }
}
