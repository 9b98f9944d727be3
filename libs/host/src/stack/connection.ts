import { Api, ApiOutage, remoteApi } from '@andon/client';
import { diskShortage, EXIT, homeOf, Refusal, SPACE_TO_START, type Home, type Lock } from '@andon/home';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { type EnsureOptions, ensureStack } from './ensure';
import { fileOf } from './files';
import { apiUrlOf, runningStack } from './record';
import { readToken } from './token';

const MAX_OUTAGE_MS = 120_000;
const MAX_RESTARTS = 3;
/** Restarts further apart than this are no crash loop. */
const RESTART_WINDOW_MS = 10 * 60_000;
/** How long `andon up` may take to follow `andon down`. */
const RESTART_GRACE_MS = 10_000;
/** After these, nobody knows whether the request took effect. */
const UNCONFIRMED = ['api_unreachable', 'api_failed', 'engine_timeout', 'intake_timeout'];

async function localApi(home: Home, env: NodeJS.ProcessEnv, options: EnsureOptions): Promise<[Api, Lock?]> {
  const alone = runningStack(home) ? undefined : apiUrlOf(home, undefined);
  if (alone) return [new Api(alone, readToken(home))];

  const { stack, hold } = await ensureStack(home, env, options);
  const url = apiUrlOf(home, stack);
  if (url) return [new Api(url, readToken(home)), hold];
  hold.release();
  throw new ApiOutage('api_unreachable', 'The stack runs without the API. Start it with `andon service api`.');
}

/** A command's way to the services: a remote API, or this home's stack, which is started if need be. */
export class Connection {
  private restartedAt: number[] = [];
  private isDiskFull = false;

  private constructor(
    private readonly env: NodeJS.ProcessEnv,
    private readonly note: EnsureOptions['note'],
    public api: Api,
    private readonly hold?: Lock,
  ) {}

  static async open(env: NodeJS.ProcessEnv, options: EnsureOptions): Promise<Connection> {
    const remote = remoteApi(env);
    if (remote) return new Connection(env, options.note, remote);
    const connection = new Connection(env, options.note, ...(await localApi(homeOf(env), env, options)));
    connection.noteFullDisk();
    return connection;
  }

  /** The services cannot say so themselves, once their database takes no more. */
  private noteFullDisk(): void {
    const shortage = this.env.ANDON_URL ? undefined : diskShortage(homeOf(this.env).root, SPACE_TO_START);
    if (shortage && !this.isDiskFull) this.note(`${shortage.message} Runs then go on by themselves.`);
    this.isDiskFull = shortage !== undefined;
  }

  /** Sends a request that changes something. If its answer is lost, it goes again under the same idempotency key. */
  async once<T>(send: (api: Api, key: string) => Promise<T>, key: string = randomUUID()): Promise<T> {
    try {
      return await send(this.api, key);
    } catch (error) {
      if (!(error instanceof ApiOutage) || !UNCONFIRMED.includes(error.code)) throw error;
      this.note('The API did not answer. Sending the request again; it cannot take effect twice.');
      return this.retrying((api) => send(api, key));
    }
  }

  /** Repeats a request that is safe to repeat through an outage. From here on the stack may restart under us. */
  async retrying<T>(ask: (api: Api) => Promise<T>): Promise<T> {
    this.hold?.release();
    let lostAt: number | undefined;
    for (;;) {
      this.noteFullDisk();
      try {
        if (lostAt && !this.env.ANDON_URL) await this.recover(lostAt);
        return await ask(this.api);
      } catch (error) {
        if (!(error instanceof ApiOutage) || Date.now() - (lostAt ?? Date.now()) > MAX_OUTAGE_MS) throw error;
        if (!lostAt) this.note("Andon's services are not answering. Waiting for them.");
        lostAt ??= Date.now();
        await sleep(500);
      }
    }
  }

  private async recover(lostAt: number): Promise<void> {
    const home = homeOf(this.env);
    const beforeStart = (): void => {
      // What a person stopped stays stopped.
      if (existsSync(fileOf(home, 'stopped'))) {
        if (Date.now() - lostAt < RESTART_GRACE_MS) throw new ApiOutage('stack_stopped', 'The stack was stopped.');
        throw new Refusal('stack_stopped', 'The stack was stopped. Runs go on when it next starts.', EXIT.failed);
      }
      this.restartedAt = [...this.restartedAt.filter((at) => at > Date.now() - RESTART_WINDOW_MS), Date.now()];
      if (this.restartedAt.length > MAX_RESTARTS) {
        throw new Refusal('stack_failed', `The stack keeps ending. See ${fileOf(home, 'log')}.`, EXIT.failed);
      }
    };
    if (!existsSync(home.root)) throw new Refusal('home_unusable', `${home.root} has been removed.`, EXIT.failed);
    const [api, hold] = await localApi(home, this.env, { note: this.note, keep: true, beforeStart });
    hold?.release();
    this.api = api;
  }
}
