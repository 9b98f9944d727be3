import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';
import { boundaries } from './infra/lint/boundaries.js';

const source = ['{apps,libs,services}/*/src/**/*.{ts,tsx}'];
const scripts = ['infra/**/*.ts'];
const tests = ['**/*.spec.ts', 'tests/**/*.ts'];
const testSupport = ['libs/testing/**/*.ts'];

const unused = { argsIgnorePattern: '^_', varsIgnorePattern: '^_', ignoreRestSiblings: true };

export default defineConfig(
  globalIgnores(['build', 'dist', 'coverage', '.nx']),
  {
    extends: [js.configs.recommended],
    languageOptions: { globals: globals.nodeBuiltin },
    rules: { eqeqeq: ['error', 'always', { null: 'ignore' }], 'no-unused-vars': ['error', unused] },
  },
  {
    files: ['**/*.{ts,tsx}'],
    extends: [typescript.configs.recommended],
    rules: { '@typescript-eslint/no-unused-vars': ['error', unused] },
  },
  {
    files: [...source, ...scripts],
    ignores: [...tests, ...testSupport],
    extends: [typescript.configs.recommendedTypeCheckedOnly],
    languageOptions: { parserOptions: { project: 'tsconfig.json', tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  { files: scripts, ignores: tests, languageOptions: { parserOptions: { project: 'infra/tsconfig.json' } } },
  {
    files: ['apps/console/src/**/*.{ts,tsx}'],
    ignores: tests,
    languageOptions: { parserOptions: { project: 'apps/console/tsconfig.json' } },
    rules: {
      'no-restricted-syntax': [
        'error',
        { selector: 'JSXAttribute[name.name="dangerouslySetInnerHTML"]', message: 'Text stays text in the console.' },
      ],
    },
  },
  {
    // What runs in a browser.
    files: ['apps/console/src/**/*.{ts,tsx}', 'libs/client/src/{core,browser}.ts'],
    ignores: tests,
    rules: {
      '@typescript-eslint/no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              regex: '^(@andon/(?!client/browser$|protocol/test-wording$)|node:|zod$)',
              allowTypeImports: true,
              message: 'Take only types from it.',
            },
          ],
        },
      ],
    },
  },
  { files: [...tests, ...testSupport], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  await boundaries({ source, tests }),
);
