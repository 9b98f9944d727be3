import { checkCitations } from './citations';

describe('the citation guard', () => {
  it('refuses a verdict that cites nothing', () => {
    expect(checkCitations([])).toEqual({
      guard: 'citations',
      examined: { citations: 0 },
      refusal: { code: 'agent_failed', message: "Triage's verdict cites no file." },
    });
  });

  it('passes a whole file, its first line and its last', () => {
    const citations = [0, 1, 7].map((line) => ({ file: 'a.js', line, lines: 7 }));
    expect(checkCitations(citations)).toEqual({ guard: 'citations', examined: { citations: 3 } });
  });

  it('names each line past the end and each file that is not there', () => {
    const { refusal } = checkCitations([
      { file: 'a.js', line: 7, lines: 7 },
      { file: 'a.js', line: 8, lines: 7 },
      { file: 'gone.js', line: 0, lines: undefined },
    ]);
    expect(refusal?.message).toBe("Triage's verdict cites places that do not exist: a.js:8, gone.js:0.");
  });
});
