import { PeriodicTask } from '@andon/bus';
import { loadConfig, type ScorerDefinition } from '@andon/library';
import { isActive } from '@andon/run';
import { ConfigFile, Libraries } from '@andon/run-requests';
import { gradedSteps, isSampled, samplingRateOf } from '@andon/scores';
import { Credentials } from '@andon/service';
import type { Config } from '@andon/settings';
import { EventRepository, MissingArtifactError, ScoreRepository } from '@andon/store';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Grader } from './grader';

const ACTOR = 'service:scorer';
const INTERVAL_MS = 10_000;
/** While the budget is spent, or sampling fails. */
const PAUSE_MS = 60_000;
const WINDOW = { days: 1, limit: 10_000 };

/** Grades a share of the runs that ended within the last day, once the operator has set a rate. */
@Injectable()
export class Sampler implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly task = new PeriodicTask('Sampling finished runs for scores', INTERVAL_MS, () => this.sample());
  private pausedUntilMs = 0;
  private stopped = false;
  /** Only saves work. It is the claims in the database that keep a run from being graded twice. */
  private seen = new Set<string>();

  constructor(
    private readonly config: ConfigFile,
    private readonly credentials: Credentials,
    private readonly events: EventRepository,
    private readonly grader: Grader,
    private readonly libraries: Libraries,
    private readonly scores: ScoreRepository,
  ) {}

  onApplicationBootstrap(): void {
    this.task.start();
  }

  onModuleDestroy(): Promise<void> {
    this.stopped = true;
    return this.task.stop();
  }

  private async sample(): Promise<void> {
    // A run is sampled once, so it must not fail for a stored key that no API has handed over yet.
    if (Date.now() < this.pausedUntilMs || !this.credentials.isLoaded) return;
    let finished = false;
    try {
      finished = await this.gradeUnseen();
    } finally {
      if (!finished) this.pausedUntilMs = Date.now() + PAUSE_MS;
    }
  }

  private async gradeUnseen(): Promise<boolean> {
    const config = await loadConfig(this.config.home);
    if (!config.ok || config.value.scoring.samplingRate === 0) return true;
    const runs = (await this.scores.finishedRuns(WINDOW)).map(({ id, seq }) => ({ id, key: `${id} ${seq}` }));
    this.seen = new Set(runs.map(({ key }) => key).filter((key) => this.seen.has(key)));
    const unseen = runs.filter(({ key }) => !this.seen.has(key));
    if (unseen.length === 0) return true;

    const scorers = [...(await this.libraries.current()).scorers.values()];
    for (const { id, key } of unseen.reverse()) {
      if (!(await this.gradeSample(id, scorers, config.value))) return false;
      this.seen.add(key);
    }
    return true;
  }

  /** False when there is no going on for now. */
  private async gradeSample(id: string, scorers: ScorerDefinition[], config: Config): Promise<boolean> {
    const drawn = scorers.filter((scorer) => isSampled(id, scorer.name, samplingRateOf(scorer, config.scoring)));
    const run = drawn.length > 0 ? await this.events.readRun(id) : undefined;
    if (!run || isActive(run)) return true;
    try {
      for (const scorer of drawn.filter((candidate) => gradedSteps(run, candidate).length > 0)) {
        if (this.stopped) return false;
        if ((await this.grader.grade({ run, scorer, config, actor: ACTOR, again: false })).outOfBudget) return false;
      }
    } catch (error) {
      // What was purged does not come back.
      if (!(error instanceof MissingArtifactError)) throw error;
    }
    return true;
  }
}
