import { checkVerifyChanges } from './verify-changes';

const check = (more: object) =>
  checkVerifyChanges({
    files: 3,
    commands: [],
    settings: [],
    passesAsBefore: true,
    subject: 'this',
    consents: [],
    ...more,
  });

describe('the guard of what the verify commands run', () => {
  it('refuses when it compared no files, whatever a person allowed', () => {
    expect(check({ files: 0, consents: ['this'] }).refusal).toEqual({
      code: 'empty_diff',
      message: 'There were no files to compare with the base.',
    });
  });

  it("passes altered settings when the base's pass too", () => {
    expect(check({ settings: ['jest.config.js'] })).toEqual({
      guard: 'verify_changed',
      examined: { files: 3, commands: 0, settings: 1 },
    });
  });

  it.each([
    [{ commands: ['Makefile'] }, "Makefile. With the base's version the checks pass too."],
    [{ settings: ['tox.ini'], passesAsBefore: false }, "tox.ini. With the base's version the checks fail."],
  ])('refuses %j until a person allows exactly that', (changes, cause) => {
    expect(check({ ...changes, consents: ['another'] }).refusal).toEqual({
      code: 'verify_changed',
      message: `The change alters what the verify commands run, in ${cause}`,
      subject: 'this',
    });
    expect(check({ ...changes, consents: ['another', 'this'] }).refusal).toBeUndefined();
  });
});
