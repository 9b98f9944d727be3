// Installs the npm packages, those of the tests included, and builds nothing.
import { checkout } from './checkout.js';
import { withLock } from './lock.js';
import { installNpmPackages } from './npm-packages.js';
import { exitOnSetupError } from './report.js';

await exitOnSetupError(() => withLock(checkout, () => installNpmPackages(checkout, { forTests: true })));
