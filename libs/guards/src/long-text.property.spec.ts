import { changed } from '../test/changed-file';
import { checkLinks, isHidden, listWeakenings, removeHiddenText } from '.';

// A pattern that searches again from every repetition would take minutes on any one of these.
const long = (unit: string) => unit.repeat(262_144 / unit.length);

describe('256 kB of one repeated fragment', () => {
  it.each(['`', '~', '`a', '```\n', '\n ', '```a`\n', '<!-', '👍\u200D'])('is kept in a ticket: %j', (unit) => {
    for (const text of [long(unit), `${long(unit)}\`\n`, `\`\`\`\n${long(unit)}x`])
      expect(removeHiddenText(text).text === text).toBe(true);
  });

  it.each(['a <!--', '[', '[a](', '[^a', '*a ', '> ', '- ', '<a ', '<b>', '</b>', 'a<?', 'a|b\n-|-\n', '|', ' '])(
    'is parsed and kept: %j',
    (unit) => {
      expect(removeHiddenText(long(unit)).comments).toBe(0);
    },
  );

  it.each(['a<!--b-->', '[a]: b\n', '<title></title>'])('is as many hidden passages: %j', (unit) => {
    expect(removeHiddenText(long(unit)).comments).toBe(long(unit).length / unit.length);
  });

  it('is one comment when none is closed', () => {
    expect(removeHiddenText(long('<!--'))).toEqual({ text: ' ', comments: 1, characters: 0 });
  });

  it.each(['it.', 'test.a', 'it)', '#[a', 'a', ' '])('weakens no test: %j', (unit) => {
    const files = ['a.js', 'a.rs'].map((path) => changed(path, [`-${long(unit)}`, `+${long(unit)}x`]));
    expect(listWeakenings(files, () => true)).toEqual([]);
  });

  it.each(['.env.', '/.env-', 'a/'])('is an ordinary path: %j', (unit) => {
    expect(isHidden(`${long(unit)}/a`)).toBe(false);
    expect(checkLinks([changed('a', [], { linkTarget: `b${long(unit)}/a` })]).refusal).toBeUndefined();
  });
});
