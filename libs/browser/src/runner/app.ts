import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { isServerError, originOf } from '../address';
import type { Requests, Sent } from '../messages';
import { serveFolder } from './static-server';

const MAX_LOG_CHARACTERS = 12_000;
const POLL_MS = 50;
const ASK_AGAIN_MS = 500;
/** How long a server that gives no page, or an error, has to be the only one, before it is taken for the app. */
const PAGE_GRACE_MS = 10_000;
/** How long a command that ended well has to show that it left a server behind. */
const DAEMON_GRACE_MS = 10_000;
const LISTENING = '0A';

interface Answer {
  port: number;
  status: number;
  isReady: boolean;
  sinceMs: number;
}

/** The project's app, on the sandbox's own loopback. */
export class App {
  port: number | undefined;
  exit: { code: number; atMs: number } | undefined;
  private output = '';

  get log(): string {
    return stripVTControlCharacters(this.output).trim() || '(The app printed nothing.)';
  }

  async start({ app, waitMs }: Requests['start']): Promise<Sent<'start'>> {
    const ofServices = listeningPorts();
    const ownPorts = (): number[] => listeningPorts().filter((port) => !ofServices.includes(port));
    if ('start' in app) this.spawn(app.start, app.port);
    else await serveFolder(app.staticFolder, app.port);

    const answer = await this.untilAnswering(() => (app.port ? [app.port] : ownPorts()), waitMs, !app.port);
    this.port = answer?.port;
    if (answer) return { port: answer.port, status: answer.status, log: this.log };
    return { exitCode: this.exit?.code, otherPorts: ownPorts().filter((port) => port !== app.port), log: this.log };
  }

  async isListening(): Promise<boolean> {
    const socket = connect(this.port ?? 0, 'localhost');
    const isConnected = await once(socket, 'connect').then(Boolean, () => false);
    socket.destroy();
    return isConnected;
  }

  private spawn(command: string, port: number | undefined): void {
    // The sandbox's first process has the project's variables, which the runner was started without.
    const variables = readFileSync('/proc/1/environ', 'utf8').split('\0').filter(Boolean);
    const env = Object.fromEntries(variables.map((pair) => pair.split(/=(.*)/s, 2) as [string, string]));
    // Its input stays open, since development servers end with it.
    const child = spawn('/bin/sh', ['-c', `exec 2>&1\n${command}`], {
      env: { BROWSER: 'none', ...(port && { PORT: String(port) }), ...env },
      detached: true,
    });
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        this.output = (this.output + text).slice(-MAX_LOG_CHARACTERS);
      });
    }
    child.on('exit', (code) => (this.exit = { code: code ?? 137, atMs: performance.now() }));
  }

  /** A port that listens is not enough: the first request is what makes many servers compile. */
  private async untilAnswering(ports: () => number[], waitMs: number, wantsPage: boolean): Promise<Answer | undefined> {
    const signal = AbortSignal.timeout(waitMs);
    const asked = new Set<number>();
    const answers = new Map<number, Answer>();
    const ask = async (port: number): Promise<void> => {
      const { status, headers, body } = await fetch(originOf(port), {
        signal,
        redirect: 'manual',
        headers: { accept: 'text/html' },
      });
      const isPage = (status !== 404 && /html/.test(headers.get('content-type') ?? '')) || headers.has('location');
      const isReady = !isServerError(status) && (isPage || !wantsPage);
      answers.set(port, { port, status, isReady, sinceMs: answers.get(port)?.sinceMs ?? performance.now() });
      await body?.cancel();
      // Some servers give an error while they warm up.
      if (isServerError(status)) await sleep(ASK_AGAIN_MS).then(() => asked.delete(port));
    };

    while (!signal.aborted) {
      for (const port of ports().filter((candidate) => !asked.has(candidate))) {
        asked.add(port);
        ask(port).catch(() => asked.delete(port));
      }
      await sleep(POLL_MS);
      const [now, all] = [performance.now(), [...answers.values()]];
      const found = all.find(({ isReady }) => isReady) ?? all.find(({ sinceMs }) => now - sinceMs > PAGE_GRACE_MS);
      if (found) return found;
      if (this.exit && now - this.exit.atMs > (this.exit.code === 0 ? DAEMON_GRACE_MS : POLL_MS)) break;
    }
    return [...answers.values()][0];
  }
}

function listeningPorts(): number[] {
  const tables = ['/proc/net/tcp', '/proc/net/tcp6'].filter((file) => existsSync(file));
  const rows = tables.flatMap((file) => readFileSync(file, 'utf8').split('\n')).map((row) => row.trim().split(/\s+/));
  const addresses = rows.filter(([, , , state]) => state === LISTENING).map(([, address = '']) => address);
  return [...new Set(addresses.map((address) => parseInt(address.slice(-4), 16)))];
}
