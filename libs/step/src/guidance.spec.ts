import { extractGuidance } from './guidance';

const FILE = [
  '# Shop',
  'Hello',
  '## Hard  constraints ##',
  'No floats.',
  '```sh',
  '# a comment',
  '```',
  '### Money',
  'Cents.',
  '## Other',
  'Secret plans',
  '## Copy',
  'Be brief.',
].join('\n');

describe('guidance', () => {
  it('names every section that an empty file lacks', () => {
    expect(extractGuidance('', ['Copy', 'Money'])).toEqual({ missing: ['Copy', 'Money'] });
  });

  it('takes the named sections with their subsections, and nothing else', () => {
    expect(extractGuidance(FILE, ['hard constraints', 'Copy'])).toEqual({
      text: '## Hard  constraints ##\nNo floats.\n```sh\n# a comment\n```\n### Money\nCents.\n## Copy\nBe brief.',
    });
  });

  it('does not take a comment in a code block for a heading', () => {
    expect(extractGuidance(FILE, ['a comment'])).toEqual({ missing: ['a comment'] });
  });

  it('reads a file with a byte-order mark and CRLF like a clean one', () => {
    expect(extractGuidance(`\uFEFF${FILE.replaceAll('\n', '\r\n')}`, ['Shop'])).toEqual({ text: FILE });
  });
});
