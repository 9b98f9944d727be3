import { packageRoot } from '@andon/home';
import type { NextFunction, Request, Response } from 'express';
import { join } from 'node:path';

const FOLDER = join(packageRoot, 'dist', 'console');

const UNBUILT = 'The console is not built. Run `npm run build` in the checkout, or install Andon again.';

/** The console's files hold no data, so they need no credential. Every path outside `/api` is one of its pages. */
export function servePage(request: Request, response: Response, next: NextFunction): void {
  const [, top = ''] = request.path.toLowerCase().split('/');
  if (!['GET', 'HEAD'].includes(request.method) || top === 'api') return next();
  const isFile = top === 'assets' || top === 'licenses.txt';
  // A probe or a scraper must not take the console's page for an answer.
  if (!isFile && top !== '' && !request.headers.accept?.includes('text/html')) return next();

  // An asset's name holds the hash of its content.
  const headers = { 'Cache-Control': top === 'assets' ? 'public, max-age=31536000, immutable' : 'no-cache' };
  response.sendFile(isFile ? request.path : 'index.html', { root: FOLDER, headers }, (error) => {
    if (!error || response.headersSent) return;
    if (isFile) next();
    else response.status(503).type('text').send(UNBUILT);
  });
}
