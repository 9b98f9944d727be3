import { log } from '@andon/bus';
import { homeOf } from '@andon/home';
import { loadConfig, type ScorerDefinition } from '@andon/library';
import { isActive } from '@andon/run';
import { Libraries } from '@andon/run-requests';
import type { Config } from '@andon/settings';
import { Database, MissingArtifactError, readRun } from '@andon/store';
import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import { OPTIONS, type ApiOptions } from '../options';
import { finishedRuns } from './finished-runs';
import { Grader } from './grader';
import { gradedSteps, isSampled, samplingRateOf } from './scorers';

const ACTOR = 'service:api';
const LOOK_MS = 10_000;
/** While the budget is spent, or sampling fails. */
const REST_MS = 60_000;
const WINDOW = { days: 1, limit: 10_000 };

/** Grades a share of the runs that ended within the last day, once the operator has set a rate. */
@Injectable()
export class Sampler implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly closing = new AbortController();
  /** Only saves work. It is the claims in the database that keep a run from being graded twice. */
  private seen = new Set<string>();

  constructor(
    @Inject(OPTIONS) private readonly options: ApiOptions,
    private readonly database: Database,
    private readonly grader: Grader,
    private readonly libraries: Libraries,
  ) {}

  onApplicationBootstrap(): void {
    void this.watch();
  }

  onModuleDestroy(): void {
    this.closing.abort();
  }

  private async watch(): Promise<void> {
    const { signal } = this.closing;
    for (let waitMs = LOOK_MS; await sleep(waitMs, true, { signal, ref: false }).catch(() => false);) {
      waitMs = await this.sample().catch((error: unknown) => {
        if (!signal.aborted) log.warn({ err: error }, 'Finished runs could not be sampled for scores');
        return REST_MS;
      });
    }
  }

  /** Gives how long to wait before the next look. */
  private async sample(): Promise<number> {
    const config = await loadConfig(homeOf(this.options.env));
    if (!config.ok || config.value.scoring.samplingRate === 0) return LOOK_MS;
    const runs = (await finishedRuns(this.database, WINDOW)).map(({ id, seq }) => ({ id, key: `${id} ${seq}` }));
    this.seen = new Set(runs.map(({ key }) => key).filter((key) => this.seen.has(key)));
    const unseen = runs.filter(({ key }) => !this.seen.has(key));
    if (unseen.length === 0) return LOOK_MS;

    const scorers = [...(await this.libraries.current()).scorers.values()];
    for (const { id, key } of unseen.reverse()) {
      if (!(await this.gradeSample(id, scorers, config.value))) return REST_MS;
      this.seen.add(key);
    }
    return LOOK_MS;
  }

  /** False when there is no going on for now. */
  private async gradeSample(id: string, scorers: ScorerDefinition[], config: Config): Promise<boolean> {
    const drawn = scorers.filter((scorer) => isSampled(id, scorer.name, samplingRateOf(scorer, config.scoring)));
    const run = drawn.length > 0 ? await readRun(this.database, id) : undefined;
    if (!run || isActive(run)) return true;
    try {
      for (const scorer of drawn.filter((candidate) => gradedSteps(run, candidate).length > 0)) {
        if (this.closing.signal.aborted) return false;
        if ((await this.grader.grade({ run, scorer, config, actor: ACTOR, again: false })).outOfBudget) return false;
      }
    } catch (error) {
      // What was purged does not come back.
      if (!(error instanceof MissingArtifactError)) throw error;
    }
    return true;
  }
}
