// What `andon doctor --install` runs. It needs no checkout and no npm package.
import { extendPath } from './path.js';
import { requireLinux } from './platform.js';
import { installPrograms } from './programs.js';
import { exitOnSetupError } from './report.js';

await exitOnSetupError(async () => {
  requireLinux();
  extendPath(process.env);
  await installPrograms();
});
