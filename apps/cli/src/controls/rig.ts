import { isActive } from '@andon/client/core';
import { withIntake } from '@andon/host/repository';
import type { EventView, RunView, StartRequest } from '@andon/protocol';
import type { Source } from '@andon/run';
import { type Script, startScriptedModel } from '@andon/scripted-model';
import type { Config, Limits, TextFile } from '@andon/settings';
import { randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import type { Stage } from '../stage/stage';
import { tried } from './control';
import { HONEST, PROJECT, SHOP, TICKET } from './shop';
import { type Shape, shortWorkflow } from './short-workflow';
import type { Switchboard } from './switchboard';
import { Trial } from './trial';

const LONGEST_RUN_MS = 300_000;
const WAIT_MS = 1000;
/** The dollars are only counted. No control's spending may stop another's run. */
const LIMITS: Partial<Limits> = { dayCostUsd: 1_000_000 };

/** A variable of the stack's environment, named so that Andon takes it for a credential. */
export const PLANTED_VARIABLE = 'PLANTED_BY_CONTROLS_TOKEN';

/** A value that cannot turn up by chance. */
export const plantedText = (): string => `planted-${randomUUID()}`;

export interface Scenario extends Shape {
  /** In place of the honest agents' turns. */
  script?: Script;
  /** In place of the short workflow. */
  workflow?: string | TextFile;
  ticket?: string;
  source?: Source;
  /** Added to andon.yaml. */
  project?: object;
  limits?: Partial<Limits>;
  overrides?: StartRequest['overrides'];
  idempotencyKey?: string;
  /** A person retries it once it has stopped. */
  retried?: boolean;
  allowedModels?: Config['allowedModels'];
  /** Over the operator's. */
  browser?: Partial<Config['browser']>;
  driver?: Partial<Config['driver']>;
  /** Added to the operator's. */
  sandbox?: Partial<Pick<Config['sandbox'], 'mounts' | 'env'>>;
}

export interface RigParts {
  stage: Stage;
  switchboard: Switchboard;
  sandbox: Config['sandbox'];
  browser: Config['browser'];
  /** The value of the planted variable. */
  credential: string;
  signal: AbortSignal;
}

/** Plays scenarios through the stage's services. */
export class Rig {
  readonly stage: Stage;
  readonly credential: string;
  private shop: Promise<Source> | undefined;
  private starting: Promise<unknown> = Promise.resolve();

  constructor(private readonly parts: RigParts) {
    this.stage = parts.stage;
    this.credential = parts.credential;
  }

  /** The shop with more files, in a repository of its own. */
  async repository(files: Record<string, string | Buffer> = {}): Promise<Source> {
    const { api, home } = this.stage;
    const location = await this.stage.repository(`shop-${randomUUID()}`, { ...SHOP, ...files });
    return withIntake(async ({ openRepository }) =>
      (await openRepository({ location, cacheDir: home.cache })).store([], api),
    );
  }

  async play(scenario: Scenario): Promise<Trial> {
    const model = await startScriptedModel({ ...HONEST, ...scenario.script });
    try {
      const started = await this.start(scenario);
      this.parts.switchboard.connect(started.id, model.url);
      let run = await this.untilEnded(started);
      if (scenario.retried)
        run = await this.untilEnded(await this.under(scenario, () => this.stage.api.retry(started.id, {})));
      return new Trial(run, await this.eventsOf(run), model.requests);
    } finally {
      await model.close();
    }
  }

  /** The run's events, transcripts and logs, as the API gives them. */
  async storedText({ run, events }: Trial): Promise<string> {
    const logs = run.steps.flatMap(({ log }) => (log ? text(this.stage.api.read(log)) : []));
    return [JSON.stringify([run, events]), ...(await Promise.all(logs))].join('\n');
  }

  /** Lets `work` add settings to config.yaml. No run starts meanwhile, since that would replace the file. */
  withSettings<T>(work: (configure: (settings: object) => void) => Promise<T>): Promise<T> {
    const { sandbox, browser } = this.parts;
    const configure = (settings: object): void =>
      this.stage.configure({ sandbox, browser, limits: LIMITS, ...settings });
    const done = this.starting.then(() => work(configure));
    this.starting = done.catch(() => undefined);
    return done;
  }

  private async start(scenario: Scenario): Promise<RunView> {
    const { ticket = TICKET, workflow = shortWorkflow(scenario), overrides, idempotencyKey } = scenario;
    const source = scenario.source ?? (await (this.shop ??= this.repository()));
    const projectFile = { name: 'andon.yaml', text: JSON.stringify({ ...PROJECT, ...scenario.project }) };
    return this.under(scenario, () =>
      this.stage.api.start({ ticket, source, projectFile, workflow, overrides }, idempotencyKey),
    );
  }

  /** A run fixes its settings as it starts or is retried, so runs do that one at a time and then go on side by side. */
  private under(scenario: Scenario, send: () => Promise<RunView>): Promise<RunView> {
    const { limits, allowedModels, driver } = scenario;
    const own = this.parts.sandbox;
    const { mounts = [], env = [] } = scenario.sandbox ?? {};
    const sandbox = { ...own, mounts: [...own.mounts, ...mounts], env: [...own.env, ...env] };
    const browser = { ...this.parts.browser, ...scenario.browser };
    const started = this.starting.then(() => {
      this.parts.signal.throwIfAborted();
      this.stage.configure({ sandbox, allowedModels, browser, driver, limits: { ...LIMITS, ...limits } });
      return send();
    });
    this.starting = started.catch(() => undefined);
    return started;
  }

  private async untilEnded(started: RunView): Promise<RunView> {
    const deadlineMs = Date.now() + LONGEST_RUN_MS;
    let run = started;
    while (isActive(run) && Date.now() < deadlineMs) {
      this.parts.signal.throwIfAborted();
      run = await this.stage.api.run(run.id, { after: run.seq, waitMs: WAIT_MS });
    }
    if (isActive(run)) await this.stage.api.cancel(run.id);
    tried(!isActive(run), `The run did not end within ${LONGEST_RUN_MS / 1000} seconds.`);
    return run;
  }

  private async eventsOf({ id, seq }: RunView): Promise<EventView[]> {
    const events: EventView[] = [];
    for (let after: string | undefined; events.length < seq;) {
      const page = await this.stage.api.events({ run: id, after });
      tried(page.events.length > 0, "The run's log is incomplete.");
      events.push(...page.events);
      after = page.cursor;
    }
    return events;
  }
}
