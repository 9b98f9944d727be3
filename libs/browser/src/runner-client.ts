import { packageRoot } from '@andon/home';
import type { CommandResult, Mount } from '@andon/sandbox';
import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { z } from 'zod';
import { type Kind, type Received, REPLIES, type Requests } from './messages';
import { type Exec, ProductFault } from './product';

const FOLDER = '/andon';
/** The project's variables are for its app. NODE_OPTIONS, for one, would break the runner. */
const CLEAN_ENV = ['/usr/bin/env', '-i', 'PATH=/usr/bin:/bin', 'LANG=C.UTF-8'];
const MAX_REPLY_CHARACTERS = 40_000_000;
const envelopeSchema = z.union([z.object({ error: z.string() }), z.object({ reply: z.unknown() })]);

function runnerMounts(): Mount[] {
  const { resolve } = createRequire(join(packageRoot, 'package.json'));
  const packages = ['playwright-core', 'axe-core'].map((name): Mount => ({
    kind: 'read',
    at: `${FOLDER}/node_modules/${name}`,
    from: dirname(resolve(`${name}/package.json`)),
  }));
  return [
    { kind: 'text', at: `${FOLDER}/package.json`, text: '{ "type": "module" }' },
    { kind: 'read', at: `${FOLDER}/dist`, from: join(packageRoot, 'dist') },
    ...packages,
  ];
}

/**
 * The runner, which holds the browser and the app in one sandbox. Every deadline is kept on this side, and ends that
 * sandbox with all that is in it.
 */
export class RunnerClient {
  private readonly lostController = new AbortController();
  readonly lost = this.lostController.signal;
  private readonly ended: Promise<unknown>;
  private readonly input: Promise<Writable>;
  private onLine: ((line: string) => void) | undefined;

  constructor(exec: Exec, mounts: readonly Mount[], timeoutMs: number) {
    let connect: (input: Writable) => void;
    this.input = new Promise((resolve) => (connect = resolve));
    this.ended = exec({
      argv: [...CLEAN_ENV, realpathSync(process.execPath), `${FOLDER}/dist/browser-runner.js`],
      mounts: [...runnerMounts(), ...mounts],
      withServices: true,
      timeoutMs,
      maxOutputBytes: 8000,
      signal: this.lost,
      attach: (input, output) => {
        this.listen(output);
        connect(input);
      },
    }).then(
      (result) => this.lostController.abort(faultOf(result)),
      (error: unknown) => this.lostController.abort(error),
    );
  }

  /** One at a time. Rejects with the reason for which the runner was lost. */
  async ask<K extends Kind>(
    kind: K,
    request: Requests[K],
    deadlineMs: number,
    signal?: AbortSignal,
  ): Promise<Received<K>> {
    this.lost.throwIfAborted();
    const hung = `The browser hung: it gave no answer for ${Math.round(deadlineMs / 1000)} seconds, and was ended. A page whose script never returns does that. On a slow machine, raise \`browser.answerSeconds\` in config.yaml.`;
    const deadline = setTimeout(() => this.lose(hung), deadlineMs);
    const over = new AbortController();
    try {
      const line = await new Promise<string>((resolve, reject) => {
        this.onLine = resolve;
        const stop = signal ? AbortSignal.any([this.lost, signal]) : this.lost;
        stop.addEventListener('abort', () => reject(stop.reason as Error), { signal: over.signal });
        void this.input.then((input) => input.write(`${JSON.stringify({ kind, request })}\n`));
      });
      const envelope = envelopeSchema.parse(JSON.parse(line));
      if ('reply' in envelope) return REPLIES[kind].parse(envelope.reply) as Received<K>;
      const what = kind === 'launch' ? 'did not start in the sandbox' : 'failed';
      throw new ProductFault(`The browser ${what}. \`andon doctor\` tries it.`, envelope.error);
    } catch (error) {
      // A reply that is still to come would be taken for the next one.
      const isOwn = error instanceof ProductFault || signal?.aborted;
      this.lostController.abort(
        isOwn ? error : new ProductFault("The browser's answer could not be read.", String(error)),
      );
      throw this.lost.reason;
    } finally {
      clearTimeout(deadline);
      over.abort();
    }
  }

  async close(): Promise<void> {
    this.lose('The browser is closed.');
    await this.ended;
  }

  private lose(message: string): void {
    this.lostController.abort(new ProductFault(message));
  }

  private listen(output: Readable): void {
    let line = '';
    output.setEncoding('utf8').on('data', (text: string) => {
      if (line.length > MAX_REPLY_CHARACTERS) return this.lose("The browser's answer was too large.");
      line += text;
      if (!text.endsWith('\n')) return;
      this.onLine?.(line);
      line = '';
    });
  }
}

function faultOf({ exitCode, stderr, timedOut }: CommandResult): ProductFault {
  const how = timedOut ? 'ran past `limits.stepMinutes`' : `ended with exit code ${exitCode}`;
  return new ProductFault(`The sandbox of the browser and the app ${how}.`, stderr);
}
