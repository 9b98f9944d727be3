import { Bus, log, PeriodicTask } from '@andon/bus';
import { ForgeError } from '@andon/forge';
import { subjects } from '@andon/protocol';
import { Secrets } from '@andon/secrets';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agenda } from './agenda';
import { Issues } from './issues';
import { Notices } from './notices';
import { Polls } from './polls';
import { Schedules } from './schedules';
import { SlackMessages } from './slack-messages';
import { HOLD_MS, Tasks, type Held, type Task } from './tasks';

const SLOTS = 3;
const TICK_MS = HOLD_MS / 5;
const FIRST_BACKOFF_MS = 2000;
const LONGEST_BACKOFF_MS = 600_000;
/** About a day. A poll or a notice that is still due then comes back as a new task. */
const MOST_FAILURES = 150;
const STOP_GRACE_MS = 2000;

/** Works through intake's queue. Every API replica runs one. */
@Injectable()
export class Intake implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly pulse = new PeriodicTask('Intake', TICK_MS, () => this.turn());
  private readonly working = new Map<string, Promise<void>>();
  private isFirstTurn = true;

  constructor(
    private readonly agenda: Agenda,
    private readonly bus: Bus,
    private readonly issues: Issues,
    private readonly notices: Notices,
    private readonly polls: Polls,
    private readonly schedules: Schedules,
    private readonly secrets: Secrets,
    private readonly slack: SlackMessages,
    private readonly tasks: Tasks,
  ) {}

  onApplicationBootstrap(): void {
    for (const type of ['run.escalated', 'run.delivered']) {
      this.bus.connection.subscribe(subjects.event('*', type), { callback: () => this.wake() });
    }
    this.pulse.start();
  }

  /** Unfinished tasks stay in the queue, and are safe to repeat. */
  async onModuleDestroy(): Promise<void> {
    await this.pulse.stop();
    await Promise.race([Promise.all(this.working.values()), sleep(STOP_GRACE_MS, undefined, { ref: false })]);
  }

  wake(): void {
    this.pulse.wake();
  }

  private async turn(): Promise<void> {
    if (this.working.size > 0) await this.tasks.renew([...this.working.keys()]);
    if (!(await this.agenda.plan(this.isFirstTurn))) return;
    this.isFirstTurn = false;
    for (const held of await this.tasks.take(SLOTS - this.working.size)) {
      const work = this.work(held).catch((error: unknown) =>
        log.warn({ err: error }, 'Intake could not put a task back'),
      );
      this.working.set(
        held.key,
        work.finally(() => void (this.working.delete(held.key), this.wake())),
      );
    }
  }

  private async work(held: Held): Promise<void> {
    try {
      await this.perform(held.task);
      await this.tasks.finish(held);
    } catch (error) {
      const problem = await this.secrets.clear(error instanceof Error ? error.message : String(error));
      log.warn({ task: held.task.kind, project: held.task.project }, problem);
      const backoffMs = Math.min(FIRST_BACKOFF_MS * 2 ** held.failures, LONGEST_BACKOFF_MS);
      const waitMs = (error instanceof ForgeError && error.retryAfterMs) || backoffMs;
      await (held.failures < MOST_FAILURES ? this.tasks.postpone(held.key, waitMs, problem) : this.tasks.finish(held));
    }
  }

  private perform(task: Task): Promise<void> {
    switch (task.kind) {
      case 'poll':
        return this.polls.poll(task.repository);
      case 'examine':
        return this.issues.examine(task.repository, task.number);
      case 'notice':
        return this.notices.tellOrigin(task.runId);
      case 'fault':
        return this.notices.fileFault(task.fault);
      case 'schedule':
        return this.schedules.fire(task.project, task.name);
      case 'slack':
        return this.slack.hear(task);
    }
  }
}
