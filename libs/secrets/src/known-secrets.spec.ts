import { clearing, knownSecrets } from './known-secrets';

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
