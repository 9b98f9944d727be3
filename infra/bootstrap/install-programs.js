// What `andon doctor --install` and `andon demo ui` run. It needs no checkout and no npm package.
import { BROWSER, SERVERS } from './catalogue.js';
import { extendPath } from './path.js';
import { requireLinux } from './platform.js';
import { installPrograms } from './programs.js';
import { exitOnSetupError } from './report.js';

await exitOnSetupError(async () => {
  requireLinux();
  extendPath(process.env);
  await installPrograms([...SERVERS, ...BROWSER]);
});
