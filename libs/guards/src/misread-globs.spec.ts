import { misreadGlob } from './misread-globs';

const listFiles = async () => ['infra/a.tf', 'deploy/a', 'My Notes/a', 'My/a', 'a, b.txt', 'home/a/b'];

describe('a glob held against the files', () => {
  it.each(['', 'infra/**'])('needs no list of them when it is %j', async (entry) => {
    expect(await misreadGlob(entry, () => Promise.reject(new Error('listed')), false)).toBeUndefined();
  });

  it.each([
    'infra',
    'new/**',
    'My Notes',
    'a, b.txt',
    'Your Notes/**',
    '/home/a/b',
    '/tmp/**',
    'new/home/a/c',
    'infra/** new',
    'infra\\ new',
  ])('is taken: %j', async (entry) => {
    expect(await misreadGlob(entry, listFiles, false)).toBeUndefined();
  });

  it.each(['infra deploy', 'new deploy/**', 'infra;deploy', 'keys, secrets', 'a/**, infra deploy'])(
    'is refused as several: %j',
    async (entry) => {
      expect(await misreadGlob(entry, listFiles, false)).toContain('looks like several globs');
    },
  );

  it('is refused when it starts at the root of a machine', async () => {
    expect(await misreadGlob('/home/me/shop/infra', listFiles, false)).toContain('Start it at the root');
  });

  it('may exempt a new file with a comma in its name', async () => {
    expect(await misreadGlob('deploy/b, c.conf', listFiles, true)).toBeUndefined();
    expect(await misreadGlob('infra,deploy', listFiles, true)).toContain('looks like several globs');
  });
});
