import type { Server } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

/** Lets a replica that is being removed answer what it has been asked. */
export class OpenRequests {
  private readonly open = new Set<Promise<void>>();

  constructor(private readonly server: Server) {
    server.prependListener('request', (_request, response) => {
      // A proxy would else go on sending requests over the connections that it has.
      if (!server.listening) response.setHeader('connection', 'close');
      const ended: Promise<void> = new Promise((done) => response.once('close', done));
      this.open.add(ended);
      void ended.then(() => this.open.delete(ended));
    });
  }

  /** Takes no new connection, and waits for the open requests, for `graceMs` at most. */
  async drain(graceMs: number): Promise<void> {
    this.server.close();
    await Promise.race([this.allEnded(), sleep(graceMs, undefined, { ref: false })]);
  }

  private async allEnded(): Promise<void> {
    while (this.open.size > 0) await Promise.all(this.open);
  }
}
