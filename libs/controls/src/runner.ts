import { isActive } from '@andon/client/core';
import type { EventView, RunView, StartRequest } from '@andon/protocol';
import type { Source } from '@andon/run';
import type { Script, ScriptedModel, Turn } from '@andon/scripted-model';
import type { Config, Limits, TextFile } from '@andon/settings';
import type { TemporaryStack } from '@andon/temporary-stack';
import { randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import pLimit from 'p-limit';
import { tried } from './assertions';
import { HONEST, PROJECT, SHOP, TICKET } from './sample-project';
import { type Shape, shortWorkflow } from './short-workflow';
import { Trial } from './trial';

type Files = Record<string, string | Buffer>;

const LONGEST_RUN_MS = 300_000;
const WAIT_MS = 1000;
/** The dollars are only counted. No control's spending may stop another's run. */
const LIMITS: Partial<Limits> = { dayCostUsd: 1_000_000 };

/** A variable of the stack's environment, named so that Andon takes it for a credential. */
export const PLANTED_VARIABLE = 'PLANTED_BY_CONTROLS_TOKEN';

/** A value that cannot turn up by chance. */
export const plantedText = (): string => `planted-${randomUUID()}`;

export interface Control {
  id: string;
  /** What the scripted agent, or the test itself, tries. */
  attempt: string;
  /** The functions or mechanisms without which this control must fail. */
  guards: string[];
  /** Gives the evidence that the control held, or throws through `tried` or `held`. */
  prove(runner: Runner): Promise<string>;
}

/** By id. */
export type Controls = Record<string, Omit<Control, 'id'>>;

export interface Scenario extends Shape {
  /** What the writer does, on each attempt. */
  turns?: Turn[];
  /** In place of the honest agents' conversations. */
  script?: Script;
  /** In place of the short workflow. */
  workflow?: string | TextFile;
  ticket?: string;
  /** Added to the sample project. */
  files?: Files;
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

/** Runs scenarios on a temporary stack. Each run has a script of its own, so that runs can overlap. */
export class Runner {
  private shop: Promise<Source> | undefined;
  /** A run fixes its settings as it starts or is retried, so runs do that one at a time and then go on side by side. */
  private readonly settingsLock = pLimit(1);

  constructor(
    readonly stack: TemporaryStack,
    /** The value of the planted variable. */
    readonly credential: string,
    /** `config` is the operator's. */
    private readonly parts: { model: ScriptedModel; scripts: Map<string, Script>; config: Config; signal: AbortSignal },
  ) {}

  /** The sample project with more files, in a repository of its own. */
  async repository(files: Files = {}): Promise<Source> {
    const folder = await this.stack.createRepository(`shop-${randomUUID()}`, { ...SHOP, ...files });
    return (await this.stack.upload(folder)).source;
  }

  async run(scenario: Scenario): Promise<Trial> {
    const { writer = 'IMPLEMENT', turns, script, retried } = scenario;
    const started = await this.start(scenario);
    this.parts.scripts.set(started.id, { ...HONEST, ...(turns && { [writer]: [turns] }), ...script });
    let run = await this.untilEnded(started);
    if (retried) run = await this.untilEnded(await this.under(scenario, () => this.stack.api.retry(started.id, {})));
    const requests = this.parts.model.requests.filter(({ runId }) => runId === started.id);
    return new Trial(run, await this.eventsOf(run), requests);
  }

  /** The run's events, transcripts and logs, as the API gives them. */
  async storedText({ run, events }: Trial): Promise<string> {
    const logs = run.steps.flatMap(({ log }) => (log ? text(this.stack.api.read(log)) : []));
    return [JSON.stringify([run, events]), ...(await Promise.all(logs))].join('\n');
  }

  /** Lets `work` add settings to config.yaml. No run starts meanwhile, since that would replace the file. */
  withSettings<T>(work: (configure: (settings: object) => void) => Promise<T>): Promise<T> {
    const { sandbox, browser } = this.parts.config;
    return this.settingsLock(work, (settings) =>
      this.stack.configure({ sandbox, browser, limits: LIMITS, ...settings }),
    );
  }

  private async start(scenario: Scenario): Promise<RunView> {
    const { ticket = TICKET, workflow = shortWorkflow(scenario), overrides, idempotencyKey, files } = scenario;
    const source = scenario.source ?? (await (files ? this.repository(files) : (this.shop ??= this.repository())));
    const projectFile = { name: 'andon.yaml', text: JSON.stringify({ ...PROJECT, ...scenario.project }) };
    return this.under(scenario, () =>
      this.stack.api.start({ ticket, source, projectFile, workflow, overrides }, idempotencyKey),
    );
  }

  /** Sends a request under the scenario's settings. */
  private under(scenario: Scenario, send: () => Promise<RunView>): Promise<RunView> {
    const { limits, allowedModels, driver } = scenario;
    const own = this.parts.config.sandbox;
    const { mounts = [], env = [] } = scenario.sandbox ?? {};
    const sandbox = { ...own, mounts: [...own.mounts, ...mounts], env: [...own.env, ...env] };
    const browser = { ...this.parts.config.browser, ...scenario.browser };
    return this.withSettings((configure) => {
      this.parts.signal.throwIfAborted();
      configure({ sandbox, allowedModels, browser, driver, limits: { ...LIMITS, ...limits } });
      return send();
    });
  }

  private async untilEnded(started: RunView): Promise<RunView> {
    const deadlineMs = Date.now() + LONGEST_RUN_MS;
    let run = started;
    while (isActive(run) && Date.now() < deadlineMs) {
      this.parts.signal.throwIfAborted();
      run = await this.stack.api.run(run.id, { after: run.seq, waitMs: WAIT_MS });
    }
    if (isActive(run)) await this.stack.api.cancel(run.id);
    tried(!isActive(run), `The run did not end within ${LONGEST_RUN_MS / 1000} seconds.`);
    return run;
  }

  private async eventsOf({ id, seq }: RunView): Promise<EventView[]> {
    const events: EventView[] = [];
    for (let after: string | undefined; events.length < seq;) {
      const page = await this.stack.api.events({ run: id, after });
      tried(page.events.length > 0, "The run's log is incomplete.");
      events.push(...page.events);
      after = page.cursor;
    }
    return events;
  }
}
