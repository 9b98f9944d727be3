import { changeNumber, DrivenRun, settingsWith, standardWith } from '../test/driven-run';
import { missingEvidence, stepsSinceLastWrite } from '.';

describe('the evidence for a commit', () => {
  it('is missing in a run that has done nothing', () => {
    expect(missingEvidence(new DrivenRun().run)).toEqual(['a change']);
  });

  it('says nothing of another commit', () => {
    const { run } = new DrivenRun().passTo('deliver');
    expect(missingEvidence(run)).toEqual([]);
    expect(missingEvidence({ ...run, change: changeNumber(77) })).toHaveLength(4);
  });

  it.each([
    [true, []],
    [undefined, ['verification']],
  ])('with a red check whose `tolerated` is %s lacks %j', (tolerated, missing) => {
    const driven = new DrivenRun().passTo('verify');
    driven.finish({ checks: [{ command: 'npm test', exitCode: 1, durationMs: 1, tolerated }] });
    expect(missingEvidence(driven.passTo().run)).toEqual(missing);
  });

  it('lacks verification once the run is prepared anew', () => {
    const driven = new DrivenRun().passTo('deliver').halt('sandbox_unavailable');
    driven.send({ type: 'retry', settings: settingsWith({}, { verify: ['make'] }) });
    expect(missingEvidence(driven.run)).toEqual(['verification']);
  });

  it('stands when delivery has looked at the commit and is tried again', () => {
    const driven = new DrivenRun().passTo('deliver');
    driven.finish({ outcome: 'stopped', reason: { code: 'sandbox_unavailable', message: 'No.' } });
    driven.send({ type: 'retry', settings: settingsWith() });
    expect(driven.passTo().run.status).toBe('ready');
  });

  it('is gathered since the last write that was finished', () => {
    const graph = standardWith({ verify: { onPass: 'docs' }, docs: { kind: 'agent', role: 'DOCS', next: 'gate' } });
    const { run } = new DrivenRun(settingsWith(), graph).passTo('docs');
    expect(stepsSinceLastWrite(run).map(({ node }) => node)).toEqual(['verify', 'docs']);
  });
});
