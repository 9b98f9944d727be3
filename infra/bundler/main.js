import { parseArgs } from 'node:util';
import { checkout } from '../bootstrap/checkout.js';
import { exitOnSetupError } from '../bootstrap/report.js';
import { build } from './build.js';

const { values } = parseArgs({ options: { force: { type: 'boolean' }, clean: { type: 'boolean' } } });
await exitOnSetupError(() => build(checkout, values));
