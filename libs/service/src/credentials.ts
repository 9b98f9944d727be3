import { log, Bus } from '@andon/bus';
import { credentialGrantSchema, subjects } from '@andon/protocol';
import type { ServiceName } from '@andon/run';
import { knownSecrets, Secrets } from '@andon/secrets';
import type { OnModuleDestroy, OnModuleInit, Provider } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';

/** Services start side by side, and one may resume a step before the API listens. */
const API_START_MS = 10_000;
const ANSWER_TIMEOUT_MS = 5000;
const RETRY_MS = 250;
/** An idle service asks too, so that it holds the credentials if the API is away when work comes. */
const IDLE_REFRESH_MS = 30_000;
/** Text is cleared many times in a step, and one answer serves for this long. */
const ANSWER_FRESH_MS = 1000;

/** The credentials that the API has stored for this service. */
export class Credentials implements OnModuleInit, OnModuleDestroy {
  /** The API's last answer, which stands while no API runs. */
  private stored?: Record<string, string>;
  private firstAnswer?: Promise<void>;
  private freshUntilMs = 0;
  private asking?: Promise<void>;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly env: NodeJS.ProcessEnv,
    private readonly bus: Bus,
    private readonly secrets: Secrets,
    private readonly service: ServiceName,
  ) {}

  onModuleInit(): void {
    this.timer = setInterval(() => void this.ask(), IDLE_REFRESH_MS).unref();
    this.firstAnswer = this.askUntil(Date.now() + API_START_MS);
    this.secrets.follow(async () => Date.now() >= this.freshUntilMs && this.ask());
  }

  onModuleDestroy(): void {
    clearInterval(this.timer);
    this.timer = undefined;
  }

  /** Whether an API has ever answered. */
  get isLoaded(): boolean {
    return this.stored !== undefined;
  }

  /** The service's environment, with the stored credentials that it may hold. Ask at each use. */
  async environment(): Promise<NodeJS.ProcessEnv> {
    await this.firstAnswer;
    await this.ask();
    return { ...this.env, ...this.stored };
  }

  private async askUntil(deadlineMs: number): Promise<void> {
    for (await this.ask(); !this.stored && this.timer && Date.now() < deadlineMs; await this.ask()) {
      await sleep(RETRY_MS, undefined, { ref: false });
    }
  }

  private ask(): Promise<void> {
    return (this.asking ??= this.fetch().finally(() => (this.asking = undefined)));
  }

  private async fetch(): Promise<void> {
    const startedMs = Date.now();
    try {
      const answer = await this.bus.ask(subjects.credentials(this.service), {}, ANSWER_TIMEOUT_MS);
      const { values, marks } = credentialGrantSchema.parse(answer);
      this.secrets.learn(knownSecrets(values, []), marks);
      this.stored = values;
    } catch (error) {
      log.debug({ err: error }, 'No API gave the stored credentials');
    }
    // An API that hangs must not make every text wait for it.
    this.freshUntilMs = Date.now() + Math.max(ANSWER_FRESH_MS, 5 * (Date.now() - startedMs));
  }
}

export const provideCredentials = (service: ServiceName, env: NodeJS.ProcessEnv): Provider => ({
  provide: Credentials,
  inject: [Bus, Secrets],
  useFactory: (bus: Bus, secrets: Secrets) => new Credentials(env, bus, secrets, service),
});
