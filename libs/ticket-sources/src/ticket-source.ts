import type { Credential, Delivery, Forge } from '@andon/forge';
import type { Cleaned } from '@andon/guards';
import type { NoticeMessage } from '@andon/protocol';
import type { ForgeRepository, HiddenText, Origin, Run } from '@andon/run';
import type { BookmarkRepository, Task, TaskRepository, Texts, TicketRun, TicketRunRepository } from '@andon/store';
import type { ZodRawShape, ZodType } from 'zod';
import type { Complain, IntakeConfig } from './projects';
import type { HostedRepository, ProjectRepository } from './repositories';

/** Of one issue, pull request or thread, unless an operator starts them. */
export const MOST_RUNS = 5;

/** How the trigger of a run starts that an operator asked for. */
export const BY_REQUEST = 'request:';

export interface Ticket {
  ticket: string;
  /** Set when the text has been cleaned already. */
  removed?: HiddenText;
  ref?: string;
  workflow?: string;
  origin?: Origin;
  /** Tickets with one key have one run at a time. */
  ticketKey?: string;
  /** What asked for this run: a label, a message, a time. */
  trigger?: string;
}

/** What a source may use in the API, which only queues. */
export interface Inbox<Config = IntakeConfig> {
  config: Config;
  bookmarks: BookmarkRepository;
  tasks: TaskRepository;
  texts: Texts;
  ticketRuns: TicketRunRepository;
}

/** What a source may use in the intake service. A failure that can pass is thrown, and the task is tried again. */
export interface Intake<Config = IntakeConfig> extends Inbox<Config> {
  findRun(id: string): Promise<Run>;
  /** Whether the ticket's last run has this trigger: a replica started it, and died before it could note that. */
  hasStarted(earlier: readonly TicketRun[], trigger: string): Promise<boolean>;
  /** Gives the reason if it starts none. */
  startRun(listed: ProjectRepository, ticket: Ticket, actor: string): Promise<Run | string>;
  /** Answers or retries a stopped run. Gives the reason if the reply could not be used. */
  reply(run: Run, said: Cleaned, actor: string): Promise<string | undefined>;
  cancel(runId: string): Promise<void>;
  /** Has the delivery service write something. Gives its id there. */
  post(notice: NoticeMessage): Promise<string>;
  warn(fields: object, message: string): void;
  connect(repository: ForgeRepository): Promise<Forge>;
  examinePullRequest(hosted: HostedRepository, forge: Forge, number: number): Promise<void>;
}

/** `POST /api/webhooks/NAME`. Senders wait a few seconds at most, so a delivery is only checked and queued. */
export interface Webhook<Config = IntakeConfig> {
  name: string;
  summary: string;
  secret: Omit<Credential, 'form'>;
  status: number;
  reply: ZodType;
  isSigned(secret: string, delivery: Delivery): boolean;
  /** All that it accepts must be in the store when it resolves. Gives the reply. */
  accept(inbox: Inbox<Config>, payload: unknown): Promise<object>;
}

/** What to say where a ticket came from. `reason` may be a model's text. */
export interface RunNews {
  headline: string;
  reason?: string;
  invitation?: string;
}

/** One place that tickets come from. Every command loads it for its settings, so it imports heavy code lazily. */
export interface TicketSource<Config = IntakeConfig, OwnTask extends Task = Task, OwnOrigin = Origin> {
  /** Its folder, and the `kind` of its runs' origin. */
  name: Origin['kind'];
  /** Its top-level keys in config.yaml. */
  settings?: ZodRawShape;
  /** Its keys under each project. */
  projectSettings?: ZodRawShape;
  checkSettings(config: Config, complain: Complain): void;
  credentials: Credential[];
  webhooks: Webhook<Config>[];
  taskKinds: OwnTask['kind'][];
  /** Queues what has come due by the clock. Every intake replica calls it every few seconds. */
  queueDue?(inbox: Inbox<Config>, hasJustStarted: boolean): Promise<void>;
  /** A task may be performed twice, as after a crash, and must then start no second run. */
  perform(intake: Intake<Config>, task: OwnTask): Promise<void>;
  /** Tells the ticket's origin that its run has stopped or ended. Gives the message's id. */
  notify?(intake: Intake<Config>, run: Run, origin: OwnOrigin, news: RunNews): Promise<string>;
  /** Runs in the delivery service, for a notice of the kind `message`. Gives the message's id. */
  post?(message: unknown, env: NodeJS.ProcessEnv): Promise<string>;
}
