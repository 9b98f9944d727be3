import fc from 'fast-check';
import { execFileSync } from 'node:child_process';
import { Readable } from 'node:stream';
import { linesOf } from './lines';
import { clip, indented, inert, inertJson, oneLine, shellWord } from './text';
import { dollars, duration } from './units';

const controls = fc.constantFrom(...'\x00\x07\x08\x1b\r\n\t\x7f\x9b\u202e\u2066\u2028');
const anyText = fc.string({ unit: fc.oneof(controls, fc.string({ unit: 'binary', minLength: 1, maxLength: 1 })) });
const obeyed = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069\u2028]/u;
const holds = (check: (text: string) => void) => fc.assert(fc.property(anyText, check), { seed: 1 });

describe('text for a terminal', () => {
  it('holds nothing that a terminal obeys', () =>
    holds((text) => {
      for (const shown of [inert(text), oneLine(text), indented(text), inertJson({ text }, 2)]) {
        expect(shown).not.toMatch(obeyed);
      }
    }));

  it('spells a control out, and leaves other text alone', () => {
    expect(inert('\x1b[2Jok\rno')).toBe('\\u001b[2Jok\\u000dno');
    expect(inert('größe\t日本語 👩‍💻\r\n')).toBe('größe\t日本語 👩‍💻\n');
  });

  it('keeps the value of JSON', () => holds((text) => expect(JSON.parse(inertJson(text))).toBe(text)));

  it('indents every line of quoted text', () => {
    expect(indented('Done.\nNext: rm -r ~')).toBe('  Done.\n  Next: rm -r ~');
  });

  it('clips between characters', () => {
    expect([clip('😀😀😀', 3), clip('😀😀😀😀', 3)]).toEqual(['😀😀😀', '😀😀…']);
  });

  it.each(['plain/path', "it's", 'a b', '$(echo x)', '*', ''])('quotes %j as one word of a shell', (word) => {
    expect(execFileSync('sh', ['-c', `printf '[%s]' ${shellWord(word)}`], { encoding: 'utf8' })).toBe(`[${word}]`);
  });

  it('reads lines whose characters are split between chunks', async () => {
    const lines = [];
    const bytes = [...Buffer.from('é\r\n\na\rb')].map((byte) => Buffer.of(byte));
    for await (const line of linesOf(Readable.from(bytes))) lines.push(line);
    expect(lines).toEqual(['é', '', 'a\rb']);
  });
});

describe('units', () => {
  it('never shows a spend as nothing', () => {
    expect([dollars(0), dollars(0.001), dollars(1.256), dollars(2, true)]).toEqual([
      '$0.00',
      '<$0.01',
      '$1.26',
      '~$2.00',
    ]);
  });

  it('carries rounded seconds into minutes', () => {
    expect([400, 59_600, 3_725_000].map(duration)).toEqual(['0.4s', '1m 0s', '1h 2m']);
  });
});
