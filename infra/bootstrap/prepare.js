// npm's `prepare`. On `npm install --global` from git it runs without the packages of the build, so it installs them.
import { setUp } from './set-up.js';

await setUp({ programs: false, clean: ['pack', 'publish'].includes(process.env.npm_command) });
