import { describeUnseen, spellInvisible } from './unseen-changes';

const file = (lines, more = {}) => ({
  ...{ path: 'a', status: 'modified', mode: '100644', binary: false },
  patch: ['@@ -1 +1 @@', ...lines, ''].join('\n'),
  ...more,
});

it.each([[[]], [['-\uFEFFa\r', '+\uFEFFb\r', '+\t👩‍💻 ❤️ é']], [['-a [secret removed]', '+b [secret removed]']]])(
  'has nothing to add to the lines %j',
  (lines) => {
    expect(describeUnseen(file(lines))).toEqual([]);
    expect(spellInvisible(file(lines).patch)).toBe(file(lines).patch);
  },
);

it.each([
  [/is binary.*nobody has read/, [], { binary: true }],
  [/was a plain file, and is now an executable/, [], { previousMode: '100644', mode: '100755' }],
  [/is a symbolic link to b/, ['+b'], { linkTarget: 'b' }],
  [/from unknown to UTF-8.*not UTF-8/, [], { encodings: ['unknown', 'UTF-8'] }],
  [/decoded from UTF-16BE/, [], { encodings: ['UTF-16BE'] }],
  [/loses its byte-order mark/, ['-\uFEFFa', '+a']],
  [/gains a byte-order mark/, ['-a', '+\uFEFFa']],
  [/line ending.* on 2 of its lines/, ['-a\r', '-b', '+a', '+b\r']],
  [/NUL byte/, ['+␀']],
  [/invisible characters/, ['+// a\rrun()']],
  [/mark for a secret as its real text/, ['+[secret removed]']],
])('says %s', (fact, lines, more = {}) => {
  expect(describeUnseen(file(lines, more)).join()).toMatch(fact);
});

it('spells out what hides or reorders code', () => {
  expect(spellInvisible('+a\u202E\u200D\rb\u200D\uFEFF\u{E0041}\u2028\r\n')).toMatch(
    /^\+a‹U\+202E›.*‹U\+000D›b‹U\+200D›‹U\+FEFF›‹U\+E0041›‹U\+2028›\r\n$/,
  );
});
