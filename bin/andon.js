#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { extendPath } from '../infra/bootstrap/path.js';
import { requireNode } from '../infra/bootstrap/platform.js';
import { exitOnSetupError, SetupError } from '../infra/bootstrap/report.js';

const main = new URL('../dist/main.js', import.meta.url);

await exitOnSetupError(() => {
  requireNode();
  if (!existsSync(main))
    throw new SetupError('Andon is not built. Run `npm start` or `npm run build` in its checkout.');
});
extendPath(process.env);
await import(main.href);
