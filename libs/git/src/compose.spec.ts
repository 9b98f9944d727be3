import { workspaceFixture } from '@andon/testing';
import { encode } from './encoding';

it('gives a restored text the bytes that the file has in the base', async () => {
  const ENCODINGS = ['latin1', 'UTF-8', 'UTF-16LE', 'UTF-16BE'];
  const saved = (name: string, number: number) =>
    encode(`${name === 'latin1' ? '' : '\uFEFF'}Größe ${number}\r\n`, name);
  const files = Object.fromEntries(ENCODINGS.map((name) => [name, saved(name, 1)]));
  const { edit, verify, workspaces, environment } = await workspaceFixture(files);
  const restorations = ENCODINGS.map(async (path) => {
    const text = await workspaces.readFile(environment.source, path, { exact: true });
    // A parser drops the byte-order mark, without which UTF-16 cannot be read.
    return { path, text: (path === 'UTF-16BE' ? text?.trimStart() : text)?.replace('1', '2') };
  });

  const part = await workspaces.compose(environment.source, await edit('touch new'), await Promise.all(restorations));

  const { stdout } = await verify(`for file in ${ENCODINGS.join(' ')}; do base64 $file; done`, part);
  expect(stdout).toBe(ENCODINGS.map((name) => `${saved(name, 2).toString('base64')}\n`).join(''));
});
