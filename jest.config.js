import { availableParallelism } from 'node:os';
import { extendPath } from './infra/bootstrap/path.js';

extendPath(process.env);

export default {
  roots: ['apps', 'infra', 'libs', 'services', 'tests'],
  testMatch: ['**/*.spec.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  // Suites mostly wait for servers and sandboxes, so no core is kept back for jest itself.
  maxWorkers: Math.min(availableParallelism(), 4),
  // Jest's clean-up overflows its stack on a child process that a failed test left running.
  testEnvironmentOptions: { globalsCleanup: 'off' },
  testTimeout: 120_000,
  transform: {
    '\\.ts$': [
      '@swc/jest',
      {
        jsc: {
          target: 'es2022',
          parser: { syntax: 'typescript', decorators: true },
          transform: { legacyDecorator: true, decoratorMetadata: true },
        },
      },
    ],
  },
};
