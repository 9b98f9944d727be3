import { type LocalServer, serveLocally } from '@andon/egress/local-server';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { refuse } from './reply';

/** Serves on a free port. A request that `serve` cannot read gets a 400. */
export const serveOnLoopback = (
  serve: (incoming: IncomingMessage, response: ServerResponse) => Promise<unknown>,
): Promise<LocalServer> =>
  serveLocally(async (incoming, response) => {
    await serve(incoming, response).catch((error: unknown) =>
      refuse(response, { status: 400, message: String(error) }),
    );
  });
