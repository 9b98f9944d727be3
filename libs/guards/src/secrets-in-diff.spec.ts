import { checkSecrets } from './secrets-in-diff';

const clean = { path: 'a.js', addedLines: 3, kinds: [] };

describe('the secrets guard', () => {
  it('refuses when no file was searched', () => {
    expect(checkSecrets([]).refusal).toEqual({
      code: 'secret_in_diff',
      message: 'There were no files to search for secrets.',
    });
  });

  it('passes clean files and says how much was searched', () => {
    expect(checkSecrets([clean, { ...clean, addedLines: 4 }])).toEqual({
      guard: 'secrets',
      examined: { files: 2, lines: 7 },
    });
  });

  it('names each file that has a mark in place of a secret', () => {
    expect(checkSecrets([clean, { ...clean, path: 'b.js', hasMarkForSecret: true }]).refusal).toEqual({
      code: 'secret_in_diff',
      message: "The change puts Andon's mark for a secret where the value was, so it was not stored: b.js.",
    });
  });

  it('names each file with a credential, and each kind once', () => {
    expect(checkSecrets([clean, { path: 'b.js', addedLines: 3, kinds: ['aws', 'npm', 'aws'] }]).refusal).toEqual({
      code: 'secret_in_diff',
      message: 'The change holds what looks like a credential, so it was not stored: b.js (aws, npm).',
    });
  });
});
