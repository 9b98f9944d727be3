import { blameFlakiness, flakinessNotes, MOST_BASE_RUNS, tryAgain } from './flaky-checks';

const runs = (...exitCodes: number[]) =>
  exitCodes.map((exitCode, index) => ({
    command: `check ${index}`,
    exitCode,
    durationMs: 10,
    output: `said ${exitCode}`,
  }));

/** Gives each list of exit codes in turn, and then the last for ever. */
function giving(...rounds: number[][]) {
  const asked: (readonly string[])[] = [];
  const rerun = async (commands: readonly string[]) =>
    runs(...rounds[Math.min(asked.push(commands), rounds.length) - 1]!);
  return { asked, rerun };
}

describe('a second try', () => {
  it('is not given to nothing, to a pass or to a timeout', async () => {
    const { asked, rerun } = giving([0]);
    for (const first of [[], runs(0), [{ ...runs(137)[0]!, fault: 'timeout' as const }]])
      expect(await tryAgain(first, rerun)).toEqual(first);
    expect(asked).toEqual([]);
  });

  it('repeats the checks up to the last failure, and marks only one that recovers', async () => {
    const { asked, rerun } = giving([0, 0, 2]);
    const result = await tryAgain(runs(0, 1, 1, 0), rerun);
    expect(asked).toEqual([['check 0', 'check 1', 'check 2']]);
    expect(result.map(({ exitCode, flaky }) => [exitCode, flaky])).toEqual([
      [0, undefined],
      [0, true],
      [1, undefined],
      [0, undefined],
    ]);
  });

  it('does not take a setup command that passed for the check', async () => {
    expect(await tryAgain(runs(1), async () => [{ ...runs(0)[0]!, fault: 'setup' }])).toEqual(runs(1));
  });
});

describe('a flaky check', () => {
  const flaky = [{ ...runs(0)[0]!, flaky: true }];

  it('passes, with a note, once the base is seen to vary', async () => {
    const { asked, rerun } = giving([0], [1]);
    const result = await blameFlakiness(flaky, { checks: runs(0), rerun });
    expect([result, asked.length, flakinessNotes(result)]).toEqual([
      flaky,
      2,
      [expect.stringContaining('Flaky: `check 0`')],
    ]);
  });

  it('needs no more runs when prepare saw it vary', async () => {
    const { asked, rerun } = giving([0]);
    expect([await blameFlakiness(flaky, { checks: flaky, rerun }), asked]).toEqual([flaky, []]);
  });

  it.each([0, 1])('fails when the base always ends with %i', async (exitCode) => {
    const { asked, rerun } = giving([exitCode]);
    const result = await blameFlakiness(flaky, { checks: runs(exitCode), rerun });
    expect([result[0]?.exitCode, asked.length, flakinessNotes(result)]).toEqual([1, MOST_BASE_RUNS, []]);
  });
});
