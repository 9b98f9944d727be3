import { openWorkspace, sh, toolboxOn } from '../../test/workspace';

let workspace;
beforeAll(async () => {
  workspace = await openWorkspace({
    'package.json': '{}',
    'package-lock.json': '{ "lockfileVersion": 3, "packages": {} }',
    'pens/package.json': '{ "name": "pens", "version": "1.0.0" }',
  });
});
afterAll(() => workspace.close());

const declare = (version) => sh(workspace, `echo '{ "dependencies": { "pens": "${version}" } }' >package.json`);
const update = (input = {}, options = {}) => toolboxOn(workspace, options).call('update_dependencies', input);

it('says so when there is nothing to do', async () => {
  expect(await update()).toEqual({ content: expect.stringContaining('Nothing changed'), isError: false });
});

it("gives the lock command's output when it fails", async () => {
  await declare('nonsense:1');
  expect(await update()).toEqual({ content: expect.stringContaining('Unsupported URL Type'), isError: true });
});

it('refuses a manifest that a command wrote and the agent may not change', async () => {
  await declare('file:./pens');
  const result = await update({}, { refuseWrite: (path) => `${path} is protected.` });
  expect(result).toEqual({ content: 'Refused: package.json is protected.', isError: true });
});

it('names the lockfile that it rewrote', async () => {
  await declare('file:./pens');
  expect(await update()).toEqual({ content: expect.stringContaining('rewrote package-lock.json'), isError: false });
  expect(await sh(workspace, 'cat package-lock.json')).toContain('node_modules/pens');
});
