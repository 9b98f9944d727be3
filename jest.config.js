import { availableParallelism } from 'node:os';
import { extendPath } from './infra/bootstrap/path.js';

extendPath(process.env);

export default {
  roots: ['apps', 'infra', 'libs', 'services', 'tests'],
  testMatch: ['**/*.spec.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  // Specs often wait for servers, sandboxes and timeouts, so one worker cannot keep a core busy.
  maxWorkers: Math.min(availableParallelism() * 2, 6),
  testSequencer: './libs/testing/jest/sequencer.js',
  testEnvironment: './libs/testing/jest/environment.js',
  moduleNameMapper: { '^pino$': '<rootDir>/libs/testing/jest/pino.js' },
  // Left unset, it turns itself on for a single spec, and the environment would print that spec's logs.
  verbose: false,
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
