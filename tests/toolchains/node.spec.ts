import { workspaceFixture } from '@andon/testing';

const FILES = {
  'package.json': JSON.stringify({
    scripts: { test: 'node test.js' },
    dependencies: { 'is-number': '7.0.0', own: 'file:./own' },
  }),
  'own/package.json': '{"name": "own", "version": "1.0.0"}',
  'own/index.js': 'module.exports = 1 + 1;',
  'test.js': "require('is-number'); require('assert').equal(require('own'), 2);",
};

it.each([
  ['npm', ['npm install --no-audit --install-links']],
  ['pnpm', ['npm install --global pnpm@10', 'pnpm install']],
  ['yarn', ['npm install --global yarn@1', 'yarn install']],
])(
  'tests offline with %s, and does not judge a change by its copy of a local package',
  async (manager, setup) => {
    const { edit, verify, changed } = await workspaceFixture(FILES, { setup });
    const broken = await edit(`${manager} test && sed -i 's/+/-/' own/index.js`);
    expect(await changed(broken)).toEqual(['modified own/index.js']);
    expect((await verify(`${manager} test`, broken)).stderr).toContain('0 == 2');
  },
  600_000,
);
