import { packageRoot } from '@andon/home';
import type { NextFunction, Request, Response } from 'express';
import { join } from 'node:path';

const FOLDER = join(packageRoot, 'dist', 'console');

// Nothing inline, nothing from elsewhere, and no way to turn a string into markup.
const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'font', 'connect'].map((kind) => `${kind}-src 'self'`),
  "img-src 'self' blob:",
  'media-src blob:',
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ');

const UNBUILT = 'The console is not built. Run `npm run build` in the checkout, or install Andon again.';

/** The console's files hold no data, so they need no credential. Every path outside `/api` is one of its pages. */
export function servePage(request: Request, response: Response, next: NextFunction): void {
  const [, top = ''] = request.path.toLowerCase().split('/');
  if (!['GET', 'HEAD'].includes(request.method) || top === 'api') return next();
  const isFile = top === 'assets' || top === 'licenses.txt';
  // A probe or a scraper must not take the console's page for an answer.
  if (!isFile && top !== '' && !request.headers.accept?.includes('text/html')) return next();

  const headers = {
    'Content-Security-Policy': POLICY,
    'X-Content-Type-Options': 'nosniff',
    // An asset's name holds the hash of its content.
    'Cache-Control': top === 'assets' ? 'public, max-age=31536000, immutable' : 'no-cache',
  };
  response.sendFile(isFile ? request.path : 'index.html', { root: FOLDER, headers }, (error) => {
    if (!error || response.headersSent) return;
    if (isFile) next();
    else response.status(503).type('text').send(UNBUILT);
  });
}
