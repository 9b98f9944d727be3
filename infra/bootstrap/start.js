// `npm start [-- ARGUMENTS]`
import { join } from 'node:path';
import { checkout } from './checkout.js';
import { setUp } from './set-up.js';
import { restoreUserShell } from './user-shell.js';

await setUp();
restoreUserShell(process.env);

// Andon runs in this process, so that signals, the terminal and the exit code need no relay.
const args = process.argv.slice(2);
process.argv = [process.argv[0], join(checkout, 'bin', 'andon.js'), ...(args.length > 0 ? args : ['demo'])];
await import('../../bin/andon.js');
