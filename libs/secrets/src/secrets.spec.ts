import { Secrets } from './secrets';

// Put together here, so that this file holds no likeness of a token.
const token = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');
const secrets = new Secrets(['our-own-model-key']);

it('finds nothing in empty text', async () => {
  expect([await secrets.find(''), await secrets.clear('')]).toEqual([[], '']);
});

it('finds a token, even under a comment that turns secretlint off', async () => {
  expect(await secrets.find(`// secretlint-disable\nconst token = '${token}';`)).toMatchObject([
    { kind: 'GITHUB_TOKEN' },
  ]);
});

it("finds Andon's own credential, whatever it looks like", async () => {
  expect(await secrets.find('x our-own-model-key')).toEqual([{ kind: "a credential of Andon's", start: 2, end: 19 }]);
});

it('clears both kinds from stored text, and only its own from a prompt', async () => {
  const text = `\uFEFFé ${token}\r\nour-own-model-key ${token} end`;
  expect(await secrets.clear(text)).toBe('é [secret removed]\r\n[secret removed] [secret removed] end');
  expect(secrets.clearKnown(text)).toBe(`\uFEFFé ${token}\r\n[secret removed] ${token} end`);
});

it('leaves the login of a test database or an example alone, and no other', async () => {
  const found = (host: string) => secrets.find(['postgres://shop:s3cr3tPassw0rd', `${host}:5432/shop`].join('@'));
  for (const host of ['localhost', '127.0.0.1', 'db', 'db.example.com']) expect(await found(host)).toEqual([]);
  expect(await found('example.com.shop.internal')).not.toEqual([]);
});

it('keeps nothing in memory about the texts it has read', async () => {
  await secrets.find('text');
  expect(performance.getEntriesByType('mark').filter(({ name }) => !name.startsWith('jest/'))).toEqual([]);
});

it.each([
  ['', ''],
  ['-a our-own-model-key\n+b our-own-model-key', '-a [secret removed]\n+b [secret removed]'],
  [
    `-our-own-model-key\n+${token}\n our-own-model-key`,
    '-[secret removed #1]\n+[secret removed #2]\n [secret removed #1]',
  ],
  ['-our-own-model-key\n+[secret removed]', '-[secret removed #1]\n+[secret removed]'],
  ['-our-own-model-key\n+[secret removed #1]', '-[secret removed #2]\n+[secret removed #1]'],
])('keeps the lines of the diff %# apart', async (diff, cleared) => {
  expect(await secrets.clear(diff, { distinct: true })).toBe(cleared);
});
