import { createToolbox } from '@andon/agent';
import { workspaceFixture } from '@andon/testing';
import { DRIVER_TOOLS } from '@andon/workflow';
import type { Workspace } from '@andon/workspace';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DrivenProduct } from './driven-product';
import { ProductFault } from './product';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==';

let workspace: Workspace, folder: string;
beforeAll(async () => {
  workspace = await (await workspaceFixture({ 'a.txt': 'a' })).open();
  folder = mkdtempSync(join(tmpdir(), 'andon-driver-spec-'));
});
afterAll(async () => {
  await workspace.close();
  rmSync(folder, { recursive: true });
});

function drive(settings: object = {}, hasSecret = false) {
  const driver = { command: 'sh', description: 'Scripts.', seconds: 60, mounts: [], ...settings };
  const product = new DrivenProduct((command) => workspace.exec(command), driver, hasSecret);
  const { call } = createToolbox({
    ...{ workspace, tools: DRIVER_TOOLS, productTools: product.tools, signal: product.lost },
    ...{ refuseWrite: () => '', hidden: () => false },
  });
  const play = async (content: string) => {
    await call('write_steps', { name: 'one', content });
    return call('run_driver', { name: 'one' });
  };
  return { product, call, play };
}

it('has opened nothing after runs that fail, time out or show nothing', async () => {
  const { product, play } = drive({ seconds: 2 });
  const results = [await play(' \n'), await play('true'), await play('echo no; exit 1'), await play('sleep 60')];
  expect(results.map(({ isError }) => isError)).toEqual([true, false, true, true]);
  expect(results[3]?.content).toContain('Stopped after 2 seconds');
  expect(await product.finish()).toMatchObject({ opened: 0 });
});

it('keeps no picture of a product that was given a secret', async () => {
  const { product, play } = drive({}, true);
  await play(`echo ${PIXEL} | base64 -d > "$ANDON_SCREENSHOTS/one.png"`);
  expect(await product.finish()).toMatchObject({ opened: 1, pictures: [], withheld: 1 });
});

it.each(['../one', '/etc/passwd', '--help', 'a;b', '$(id)', ''])('takes no step file named %j', async (name) => {
  const { call } = drive();
  expect((await call('write_steps', { name, content: 'true' })).content).toContain('must be a file name');
  expect((await call('run_driver', { name })).content).toContain('must be a file name');
});

it('shows the PNG images that a run leaves, and follows no link to a file of the host', async () => {
  writeFileSync(join(folder, 'private.png'), Buffer.from(PIXEL, 'base64'));
  const { product, call, play } = drive();
  const { content } = await play(`cd $ANDON_SCREENSHOTS; echo ${PIXEL} | base64 -d >real.png
    echo '<svg/>' >false.png; ln -s ${folder}/private.png link.png`);

  expect(content).toMatch(/Screenshots: real\.png\.\nfalse\.png is not a PNG image/);
  expect((await call('read_screenshot', { name: 'real.png' })).images).toEqual([
    { mediaType: 'image/png', base64: PIXEL },
  ]);
  expect(await call('read_screenshot', { name: 'link.png' })).toMatchObject({ isError: true });
  expect(await product.finish()).toMatchObject({ opened: 1, pictures: [{ label: 'one: real.png' }] });
});

it("reaches a service of the operator's through a socket in the driver's mounts", async () => {
  const server = createServer((socket) => socket.end('The machine is up.'));
  await once(server.listen(join(folder, 'machine.sock')), 'listening');
  const steps = `node -e 'net.connect("${folder}/machine.sock").pipe(process.stdout)'`;
  const [mounted, bare] = [await drive({ mounts: [folder] }).play(steps), await drive().play(steps)];
  server.close();
  expect([mounted.content, bare.content]).toEqual([
    expect.stringContaining('is up'),
    expect.stringContaining('ENOENT'),
  ]);
});

it('goes on when it is a step that names a missing program', async () => {
  const { product, play } = drive();
  expect(await play('no-such-product')).toMatchObject({ isError: true, content: expect.stringContaining('code 127') });
  expect(product.lost.aborted).toBe(false);
});

it('is lost when the command does not exist, and refuses a mount that does not', async () => {
  const { product, play } = drive({ command: 'no-such-driver' });
  await play('look');
  expect(product.lost.reason).toBeInstanceOf(ProductFault);
  expect(() => drive({ mounts: [join(folder, 'absent')] })).toThrow('driver.mounts');
});
