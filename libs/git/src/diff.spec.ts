import { workspaceFixture } from '@andon/testing';
import { encode } from './encoding';

const WIDE = ['UTF-16LE', 'UTF-16BE', 'UTF-32LE', 'UTF-32BE'];
const wide = (text, name = 'UTF-16LE') => encode(`\uFEFF${text}`, name);
const latin1 = (text) => Buffer.from(text, 'latin1');
const PICTURE = latin1(`\x89PNG${'\0\xfe\x01'.repeat(50)}`);

const CHANGES = {
  ...Object.fromEntries(WIDE.map((name) => [name, ['a\r\nö\r\n', 'a\r\nü\r\nc\r\n'].map((text) => wide(text, name))])),
  added: [null, wide('new\n')],
  deleted: [wide('an old line\n'), null],
  converted: [wide('same\n'), Buffer.from('same\n')],
  damaged: [wide('a\n'), Buffer.concat([wide('b\n'), latin1('x')])],
  disguised: [null, latin1('\xff\xfe\nrm -r data\n')],
  'gré.c': [latin1('caf\xe9\n'), latin1('caf\xe8\n')],
  picture: [PICTURE, Buffer.concat([PICTURE, PICTURE])],
};

let files, read;
beforeAll(async () => {
  const base = Object.entries(CHANGES).flatMap(([path, [before]]) => (before ? [[path, before]] : []));
  const { edit, workspaces, environment } = await workspaceFixture({
    ...Object.fromEntries(base),
    tool: PICTURE.subarray(1),
  });
  const script = Object.entries(CHANGES).map(([path, [, after]]) =>
    after ? `echo ${after.toString('base64')} | base64 -d > ${path}` : `rm ${path}`,
  );
  const { diff } = await edit([...script, 'chmod +x tool'].join('\n'));
  read = (path) => workspaces.readFile(environment.source, path);
  files = Object.fromEntries(diff.files.map((file) => [file.path, file]));
});

it.each(WIDE)('shows and counts the lines of %s', (name) => {
  expect(files[name]).toMatchObject({ binary: false, encodings: [name], added: 2, removed: 1 });
  expect(files[name].patch).toContain(
    `encoding ${name}\n--- a/${name}\n+++ b/${name}\n@@ -1,2 +1,3 @@\n a\r\n-ö\r\n+ü\r\n+c\r\n`,
  );
});

it.each([
  ['added', /--- \/dev\/null\n.*\n@@.*\n\+new\n$/],
  ['deleted', /\+\+\+ \/dev\/null\n@@.*\n-an old line\n$/],
  ['converted', /\nencoding UTF-16LE to UTF-8\n$/],
  ['damaged', /UTF-16LE to damaged UTF-16LE\n[^]*-a\n\+b\n$/],
  ['disguised', /\+‹FF›‹FE›\n\+rm -r data\n$/],
  ['gré.c', /encoding unknown\n[^]*-caf‹E9›\n\+caf‹E8›\n$/],
])('shows what changed in the file "%s"', (path, patch) => {
  expect(files[path]).toMatchObject({ binary: false, patch: expect.stringMatching(patch) });
});

it('leaves a picture binary, and gives a mode that changed', () => {
  expect(files.picture).toMatchObject({ binary: true, added: 0 });
  expect(files.tool).toMatchObject({ binary: false, previousMode: '100644', mode: '100755' });
});

it.each(WIDE)('reads a committed file in %s, such as guidance, as text', async (name) => {
  expect(await read(name)).toBe('\uFEFFa\r\nö\r\n');
});
