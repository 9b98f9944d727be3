import { knownSecrets } from './known-secrets';
import { Secrets } from './secrets';

const clearing = (known) => new Secrets(known).clearKnown;

describe('known secrets', () => {
  it('finds none in an empty environment, and then leaves text alone', () => {
    expect(clearing(knownSecrets({ API_KEY: '' }, []))('plain text')).toBe('plain text');
  });

  it('clears keys, tokens and the passwords of URLs', () => {
    const env = { ANTHROPIC_API_KEY: 'key-0123456789\n', HTTPS_PROXY: 'http://me:proxy-password@localhost:1' };
    const clear = clearing(knownSecrets(env, ['postgres://localhost/andon?user=a&password=database-password']));
    expect(clear('key-0123456789 proxy-password database-password key-0123456789')).toBe(
      '[secret removed] '.repeat(4).trim(),
    );
  });

  it('leaves short values, paths and other variables', () => {
    expect(
      knownSecrets({ DB_PASSWORD: 'postgres', SSH_KEY: '/keys/id_ed25519', KEYBOARD_NAME: 'a-long-layout-name' }, []),
    ).toEqual([]);
  });

  it('leaves no tail of a secret that starts with another', () => {
    const clear = clearing(knownSecrets({ A_KEY: 'abcdefghijkl', B_KEY: 'abcdefghijklmnop' }, []));
    expect(clear('abcdefghijklmnop')).toBe('[secret removed]');
  });
});

it('knows a token that starts with a slash', () => {
  expect(knownSecrets({ NPM_TOKEN: '/bm90LWEtcGF0aA' }, [])).toEqual(['/bm90LWEtcGF0aA']);
});

it.each(['DB_PASS', 'MYSQL_PWD', 'GITHUB_PAT', 'GPG_PASSPHRASE', 'SECRET_KEY_BASE', 'API_KEY_2'])(
  'knows %s',
  (name) => {
    expect(knownSecrets({ [name]: 'abcdefghijkl', OLDPWD: '/a/long/folder/name' }, [])).toEqual(['abcdefghijkl']);
  },
);

it('knows the password in a URL whose scheme names a driver', () => {
  expect(knownSecrets({ DATABASE_URL: 'postgresql+psycopg://me:abcdefghijkl@db/shop' }, [])).toEqual(['abcdefghijkl']);
});

describe('a secret in another spelling', () => {
  const secret = 'p@ss "word" of/the-database';
  const line = 'QUJD'.repeat(16);
  const clear = clearing([secret, 'in%40a-connection-url', `-----BEGIN KEY-----\n${line}\n-----END KEY-----`]);

  it.each([
    [encodeURIComponent(secret), /^\[secret removed\]$/],
    ['in@a-connection-url', /^\[secret removed\]$/],
    [JSON.stringify(secret), /^"\[secret removed\]"$/],
    ...['', 'a:', 'abc:'].map((user) => [btoa(user + secret), /^.{0,6}\[secret removed\].{0,3}$/]),
    [`1\t-----BEGIN KEY-----\n2\t${line}`, /^1\t-----BEGIN KEY-----\n2\t\[secret removed\]$/],
  ])('is cleared from %j', (text, left) => {
    expect(clear(text)).toMatch(left);
  });
});
