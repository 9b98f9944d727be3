import { keyOfRepository } from '@andon/run';
import { BookmarkRepository, Database } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { hostedIn, Projects } from './projects';
import { Schedules } from './schedules';
import { Tasks } from './tasks';

/** Finds what has come due by the clock or in the log, and queues it. */
@Injectable()
export class Agenda {
  constructor(
    private readonly database: Database,
    private readonly bookmarks: BookmarkRepository,
    private readonly projects: Projects,
    private readonly schedules: Schedules,
    private readonly tasks: Tasks,
  ) {}

  /** False when the settings give intake nothing to do. After a start, webhooks may have been missed, so it polls at once. */
  async plan(hasJustStarted: boolean): Promise<boolean> {
    const config = await this.projects.config();
    if (Object.keys(config.projects).length === 0 && !config.faults) return false;
    if (hasJustStarted) await this.tasks.hurry();

    for (const { projectName: project, repository: hosted } of hostedIn(config)) {
      const repository = keyOfRepository(hosted);
      const polledMs = Date.parse((await this.bookmarks.get(`polled ${repository}`)) ?? '');
      const isFresh = Date.now() - polledMs < config.pollMinutes * 60_000;
      if (hasJustStarted || !isFresh) await this.tasks.ensure({ kind: 'poll', project, repository });
    }
    for (const [project, { schedules }] of Object.entries(config.projects)) {
      for (const [name, schedule] of Object.entries(schedules)) {
        if (await this.schedules.dueAt(project, name, schedule))
          await this.tasks.ensure({ kind: 'schedule', project, name });
      }
    }
    const due = await this.database.rows<{
      id: string;
      project?: string;
      notice_due: boolean;
      fault_due: string | null;
    }>('SELECT id, project, notice_due, fault_due FROM runs WHERE notice_due OR (fault_due IS NOT NULL AND $1)', [
      config.faults !== undefined,
    ]);
    for (const { id, project, notice_due, fault_due } of due) {
      if (notice_due) await this.tasks.ensure({ kind: 'notice', project, runId: id });
      if (fault_due && config.faults) await this.tasks.ensure({ kind: 'fault', fault: fault_due });
    }
    return true;
  }
}
