import type { StepService } from '@andon/run';
import { Fixtures, type LeaseEntity } from '@andon/store/testing';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../fleet/harness';
import type { Installation, Replica, Server } from '../fleet/installation';
import type { GitHub } from './github';

const DOWN_MS = 1500;
const ENGINE_FREEZE_MS = 6000;
const SETTLE_MS = 1500;

/** Each fault resolves once it is over. `replace` starts a process anew on the same host. */
export class Faults {
  readonly recoveriesMs: number[] = [];
  private readonly frozen = new Set<Replica>();
  private readonly tables: Fixtures;
  private turn = 0;

  constructor(
    private readonly fleet: Installation,
    private readonly github: GitHub,
    private readonly replace: (replica: Replica) => Promise<void>,
  ) {
    this.tables = new Fixtures(fleet.database);
  }

  async killWorker(services: StepService[]): Promise<void> {
    const { victim, lease, sinceMs } = await this.freezeMidStep(services);
    const recovered = this.untilTakenOver(lease).then(() => this.recoveriesMs.push(Date.now() - sinceMs));
    await Promise.all([this.replace(victim), recovered]);
  }

  async freezeWorker(services: StepService[]): Promise<void> {
    const { victim, lease } = await this.freezeMidStep(services);
    await this.untilTakenOver(lease);
    this.thaw(victim);
  }

  /** The worst moment: the forge has the pull request, and nobody has heard so. */
  async killDelivery(): Promise<void> {
    let replaced: Promise<unknown> | undefined;
    const kill = (serve: () => void): 'lost' => {
      serve();
      replaced = Promise.all(this.replicasOf(['delivery']).map(this.replace));
      return 'lost';
    };
    this.github.server.faults.set('POST ~/pulls', [kill]);
    await until('a pull request is opened', () => replaced !== undefined);
    await replaced;
  }

  killEngine(): Promise<void> {
    return this.replace(this.replicasOf(['engine'])[0] as Replica);
  }

  async freezeEngine(): Promise<void> {
    // The newest, so that the one which has listened longest can go on taking leases.
    const engine = this.replicasOf(['engine']).at(-1) as Replica;
    engine.child.kill('SIGSTOP');
    await sleep(ENGINE_FREEZE_MS);
    this.thaw(engine);
  }

  async outage(server: Server, meanwhile?: () => void): Promise<void> {
    await server.restart(() => (meanwhile?.(), sleep(DOWN_MS)));
    await sleep(SETTLE_MS);
  }

  private replicasOf(services: string[]): Replica[] {
    return [...this.fleet.replicas].filter(({ name }) => services.includes(name));
  }

  private thaw(replica: Replica): void {
    replica.child.kill('SIGCONT');
    this.frozen.delete(replica);
  }

  private freezeMidStep(services: StepService[]): Promise<{ victim: Replica; lease: LeaseEntity; sinceMs: number }> {
    const leases = (): Promise<LeaseEntity[]> => this.tables.leases().catch(() => []);
    return until('a worker is busy', async () => {
      const candidates = this.replicasOf(services);
      const victim = candidates[this.turn++ % candidates.length];
      const lease = (await leases()).find(({ worker }) => worker?.includes(`-${victim?.child.pid}-`));
      if (!victim || !lease || this.frozen.has(victim)) return undefined;
      this.frozen.add(victim);
      victim.child.kill('SIGSTOP');
      const sinceMs = Date.now();
      // Its result may already have been on its way.
      await sleep(500);
      const held = (await leases()).some(({ runId, token }) => runId === lease.runId && token === lease.token);
      return held ? { victim, lease, sinceMs } : void this.thaw(victim);
    });
  }

  private async untilTakenOver({ runId, token }: LeaseEntity): Promise<unknown> {
    const started = await until('the log can be read', () => this.tables.startOf(runId, token).catch(() => undefined));
    return until(`the step of ${runId} is taken over`, async () => {
      const [run] = await this.tables.runs([runId]).catch(() => []);
      const open = run?.openSteps.find(({ step }) => step === started.step);
      return run && (!open || (open.token ?? token) !== token);
    });
  }
}
