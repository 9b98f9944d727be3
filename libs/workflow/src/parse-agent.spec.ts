import { fillTokens, parseAgent } from './index';

const parse = (text) => parseAgent('strict', { name: 'agent.md', text });
const agent = (header = '', body = 'Review.') =>
  `---\ndescription: Reviews.\nagentType: REVIEW\n${header}---\n${body}\n`;

describe('an agent file', () => {
  it('gives the header and the brief, however it was saved', () => {
    const text = agent('effort: high\n', '\n# Review\n\n---\nYou hold {{TOOLS}}.');
    const value = {
      name: 'strict',
      description: 'Reviews.',
      agentType: 'REVIEW',
      model: 'auto-standard',
      effort: 'high',
      brief: '# Review\n\n---\nYou hold {{TOOLS}}.',
    };
    expect(parse(text)).toEqual({ ok: true, value });
    expect(parse(`\uFEFF${text.replaceAll('\n', ' \r\n')}`)).toEqual({ ok: true, value });
  });

  it.each([
    ['', { agentType: 'CUSTOM', model: 'auto-standard' }],
    ['agentType: MAIN\nmodel: auto-genius\nrunner: big\n', { agentType: 'FOREMAN', model: 'auto-best' }],
    ['model: claude-4-5-haiku\n', { model: 'claude-haiku-4-5' }],
    ['harness: { type: oz, model: auto-efficient }\n', { model: 'auto-fast' }],
    ['harness: { type: claude-code, model: opus }\n', { prefers: { executor: 'claude', model: 'auto-best' } }],
    [
      'harness: { type: codex, model: gpt-5.5, reasoningLevel: minimal }\n',
      { model: 'auto-standard', effort: 'low', prefers: { executor: 'codex', model: 'gpt-5.5' } },
    ],
  ])("loads with Warp's keys %j", (header, value) => {
    expect(parse(`---\n${header}---\nWork.`)).toMatchObject({ ok: true, value });
  });

  it.each([
    ['nothing in it', '', 1, 'must start with front matter'],
    ['no brief', agent('', '  '), 4, 'The brief is empty'],
    ['two models', agent('model: opus\nharness: { model: opus }\n'), 4, 'Both model and harness.model'],
    ['two efforts', agent('effort: low\nharness: { reasoningLevel: low }\n'), 4, 'Both effort and'],
    ['two executors', agent('executor: grok\nharness: { type: codex }\n'), 4, 'Both executor and'],
    ['an unknown level', agent('harness:\n  reasoningLevel: hihg\n'), 5, 'Did you mean high?'],
    ['an unknown key', agent('efort: low\n'), 4, 'Did you mean effort?'],
    ['an unknown tier', agent('model: auto-bets\n'), 4, 'Did you mean auto-best?'],
    ['tools that widen the role', agent('tools:\n  - search\n  - write_file\n'), 6, 'REVIEW does not hold write_file'],
    ['tools left blank, which would grant them all', agent('tools:\n'), 4, 'tools has no value'],
    ['an unknown token', agent('', 'One.\n{{TICKET}}'), 6, 'There is no token "{{TICKET}}"'],
    ['a token in lower case', agent('', '{{role}}'), 5, 'Did you mean ROLE?'],
    ['another encoding', agent('', 'caf\uFFFD'), 5, 'UTF-8'],
  ])('with %s is refused', (_name, text, line, cause) => {
    expect(parse(text).problems).toEqual([{ file: 'agent.md', line, message: expect.stringContaining(cause) }]);
  });
});

describe('filling tokens', () => {
  it.each(['{{ROLE}}', '{{ ROLE }}', '{{constructor}}'])('throws when %s has no value', (template) => {
    expect(() => fillTokens(template, {})).toThrow(`${template} has no value`);
  });

  it('leaves tokens and replacement patterns inside a value as text', () => {
    expect(fillTokens('{{TOOLS}}|{{ ROLE }}|{{EMPTY}}', { TOOLS: '{{ROLE}} $& $1', ROLE: 'UX', EMPTY: '' })).toBe(
      '{{ROLE}} $& $1|UX|',
    );
  });

  it('leaves the braces of other template languages alone', () => {
    const text = '{{ title }} ${{ secrets.TOKEN }} style={{ color: "red" }}';
    expect(fillTokens(text, {})).toBe(text);
  });
});
