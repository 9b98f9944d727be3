import { log } from '@andon/bus';
import {
  isDiskFull,
  diskShortage,
  SPACE_TO_START,
  SPACE_TO_WRITE,
  freeSpace,
  waitForSpace,
  type DiskSpace,
} from '@andon/home';
import { resumptionOf } from '@andon/run';
import { isDatabaseFull } from '@andon/store';
import { tmpdir } from 'node:os';
import { stopped, type Job, type Outcome, type StepHandler } from './job';

/** The disk has room again. The step is handed back, which counts as no crash, and starts over with all its time. */
export class DiskSpaceFreed extends Error {}

const MOST_REMEMBERED = 1000;
const NOTICE_MS = 1000;

/** Asks for more of what was scarcer. */
const moreThan = ({ bytes, inodes }: DiskSpace): DiskSpace =>
  bytes / SPACE_TO_START.bytes < inodes / SPACE_TO_START.inodes
    ? { ...SPACE_TO_START, bytes: bytes + SPACE_TO_START.bytes }
    : { ...SPACE_TO_START, inodes: inodes + SPACE_TO_START.inodes };

/** Keeps a full disk from being taken for a failure of the change, the project or the service. */
export class FullDiskHandler implements StepHandler {
  /** The steps that have met a full disk in this process. */
  private readonly failed = new Set<string>();

  constructor(
    private readonly handler: StepHandler,
    private readonly folder: string,
    private readonly temporaryFolder: string = tmpdir(),
  ) {}

  async perform(job: Job): Promise<Outcome> {
    const had = freeSpace(this.folder);
    if (diskShortage(this.folder, SPACE_TO_START, had)) return this.wait(job, SPACE_TO_START);
    let fault: unknown;
    try {
      const outcome = await this.reportingDiskSpace(job, this.folder, SPACE_TO_START, () => this.handler.perform(job));
      const blamesMachine = 'reason' in outcome && outcome.reason && resumptionOf(outcome.reason.code) === 'retry';
      if (!blamesMachine || !this.fullFolder()) return outcome;
    } catch (error) {
      if (job.signal.aborted || !(isDiskFull(error) || this.fullFolder())) throw error;
      fault = error;
    }
    log.warn({ runId: job.run.id, node: job.step.node }, 'A step met a full disk');
    if (this.fullFolder() === this.temporaryFolder) return this.wait(job, SPACE_TO_WRITE, this.temporaryFolder);
    if (this.isFirstFailure(job)) return this.wait(job, SPACE_TO_START);
    if (isDatabaseFull(fault)) return stopped({ code: 'disk_full', message: "The database's disk is full." });
    // With no more room than last time, the step would fill the disk over and over.
    return this.wait(job, moreThan(had));
  }

  /** The temporary folder holds only small files, but often has a disk of its own. */
  private fullFolder(): string | undefined {
    return [this.folder, this.temporaryFolder].find((folder) => diskShortage(folder, SPACE_TO_WRITE));
  }

  private isFirstFailure({ run, step }: Job): boolean {
    const key = `${run.id} ${step.step}`;
    if (this.failed.has(key)) return false;
    if (this.failed.size >= MOST_REMEMBERED) this.failed.clear();
    this.failed.add(key);
    return true;
  }

  private async wait(job: Job, needed: DiskSpace, folder = this.folder): Promise<Outcome> {
    const bounds = { timeoutMs: job.remainingMs, signal: job.signal };
    const lack = await this.reportingDiskSpace(job, folder, needed, () => waitForSpace(folder, needed, bounds));
    if (!lack) throw new DiskSpaceFreed();
    return stopped({ code: 'disk_full', message: lack.message });
  }

  /** A command, deep inside the step, waits for room in silence. */
  private async reportingDiskSpace<T>(job: Job, folder: string, needed: DiskSpace, work: () => Promise<T>): Promise<T> {
    let [own, shown] = [job.progress.activity, ''];
    const timer = setInterval(() => {
      if (job.progress.activity !== shown) own = job.progress.activity;
      shown = diskShortage(folder, needed)?.message ?? own;
      if (job.progress.activity !== shown) job.report(shown);
    }, NOTICE_MS);
    return work().finally(() => clearInterval(timer));
  }
}
