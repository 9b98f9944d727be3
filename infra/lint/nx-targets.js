// Gives Nx the targets of every project, so that no package.json repeats them.
import { SUITE_FOLDERS } from '../bootstrap/suites.js';

const BUILT = ['apps/cli', 'apps/console'];

const build = { command: 'npm run --silent build', cache: true, outputs: ['{workspaceRoot}/dist'] };
const lint = { command: 'eslint --max-warnings 0 {projectRoot}', cache: true };

// These drive the built product, so they depend on code that they do not import.
const END_TO_END = { tags: ['end-to-end'], implicitDependencies: ['@andon/cli', '@andon/console'] };

function projectOf(root, files) {
  const suite = Object.keys(SUITE_FOLDERS).find((name) => SUITE_FOLDERS[name].some((own) => root === `tests/${own}`));
  const script = suite ? `test:${suite}` : 'test';
  const test = { command: `npm run --silent ${script} -- {projectRoot}/`, cache: true };
  const hasSpecs = files.some((file) => file.endsWith('.spec.ts'));
  return {
    ...(!files.includes(`${root}/package.json`) && { name: root.replace('/', '-') }),
    ...(root.startsWith('tests/') && END_TO_END),
    targets: { lint, ...(hasSpecs && { test }), ...(BUILT.includes(root) && { build }) },
  };
}

export const createNodesV2 = [
  '{apps,infra,libs,services,tests}/**/*.{js,ts,json}',
  (files) => {
    const rootOf = (file) => file.split('/', 2).join('/');
    const roots = new Set(files.filter((file) => !file.endsWith('.json')).map(rootOf));
    roots.delete('infra/run.js');
    return [...roots].map((root) => {
      const own = files.filter((file) => rootOf(file) === root);
      return [own[0], { projects: { [root]: projectOf(root, own) } }];
    });
  },
];
