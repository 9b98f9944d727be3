import { Bus, log, PeriodicTask } from '@andon/bus';
import { ForgeError } from '@andon/forge';
import { subjects } from '@andon/protocol';
import { Inboxes } from '@andon/run-requests';
import { Secrets } from '@andon/secrets';
import { Credentials } from '@andon/service';
import { TASK_LEASE_MS, TaskRepository, type LeasedTask, type Task } from '@andon/store';
import { TICKET_SOURCES } from '@andon/ticket-sources';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import { Notices, type NoticeTask } from './notices';
import { SourceContext } from './source-context';

const SLOTS = 3;
const TICK_MS = TASK_LEASE_MS / 5;
const FIRST_BACKOFF_MS = 2000;
const LONGEST_BACKOFF_MS = 600_000;
/** About a day. A poll or a notice that is still due then comes back as a new task. */
const MOST_FAILURES = 150;
const STOP_GRACE_MS = 2000;

/** Queues what has come due, and works through the queue, which all replicas share. */
@Injectable()
export class TaskWorker implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly loop = new PeriodicTask('Intake', TICK_MS, () => this.turn());
  private readonly working = new Map<string, Promise<void>>();
  private hasJustStarted = true;

  constructor(
    private readonly bus: Bus,
    private readonly context: SourceContext,
    private readonly credentials: Credentials,
    private readonly inboxes: Inboxes,
    private readonly notices: Notices,
    private readonly secrets: Secrets,
    private readonly tasks: TaskRepository,
  ) {}

  onApplicationBootstrap(): void {
    const endings = ['run.escalated', 'run.delivered'].map((type) => subjects.event('*', type));
    for (const subject of [...endings, subjects.request('intake', 'wake')])
      this.bus.connection.subscribe(subject, { callback: () => this.loop.wake() });
    this.loop.start();
  }

  /** Unfinished tasks stay in the queue, and are safe to repeat. */
  async onModuleDestroy(): Promise<void> {
    await this.loop.stop();
    await Promise.race([Promise.all(this.working.values()), sleep(STOP_GRACE_MS, undefined, { ref: false })]);
  }

  private async turn(): Promise<void> {
    if (this.working.size > 0) await this.tasks.renew([...this.working.keys()]);
    const inbox = await this.inboxes.open();
    if (Object.keys(inbox.config.projects).length === 0 && !inbox.config.faults) return;
    // Until an API has said which credentials are stored, a ticket could not be cleared of them.
    if (!this.credentials.isLoaded) await this.credentials.environment();
    if (!this.credentials.isLoaded) return;
    // Settings and credentials may be new, so nothing keeps waiting on the old ones.
    if (this.hasJustStarted) await this.tasks.retryFailedNow();
    for (const source of TICKET_SOURCES) await source.queueDue?.(inbox, this.hasJustStarted);
    await this.notices.queueDue(inbox);
    this.hasJustStarted = false;

    for (const leased of await this.tasks.lease(SLOTS - this.working.size)) {
      const work = this.work(leased)
        .catch((error: unknown) => log.warn({ err: error }, 'Intake could not put a task back'))
        .finally(() => void (this.working.delete(leased.key), this.loop.wake()));
      this.working.set(leased.key, work);
    }
  }

  private async work(leased: LeasedTask): Promise<void> {
    const { key, task, failures } = leased;
    try {
      await this.perform(task);
      await this.tasks.finish(leased);
    } catch (error) {
      const problem = await this.secrets.clear(error instanceof Error ? error.message : String(error));
      log.warn({ task: task.kind, project: task.project }, problem);
      const backoffMs = Math.min(FIRST_BACKOFF_MS * 2 ** failures, LONGEST_BACKOFF_MS);
      const waitMs = (error instanceof ForgeError && error.retryAfterMs) || backoffMs;
      await (failures < MOST_FAILURES ? this.tasks.postpone(key, waitMs, problem) : this.tasks.finish(leased));
    }
  }

  private async perform(task: Task): Promise<void> {
    const intake = await this.context.open();
    const source = TICKET_SOURCES.find(({ taskKinds }) => taskKinds.includes(task.kind));
    return source ? source.perform(intake, task) : this.notices.perform(intake, task as NoticeTask);
  }
}
