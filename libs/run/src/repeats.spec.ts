import { DrivenRun, hash, settingsWith, STANDARD } from '../test/driven-run';
import { hasRequestKey } from '.';

it('knows the key of the request that started it, and no other', () => {
  const { run } = new DrivenRun(settingsWith(), STANDARD, undefined, { requestKey: hash(1) });
  expect([hasRequestKey(run, hash(1)), hasRequestKey(run, hash(2)), run.replyKeys]).toEqual([true, false, []]);
});

describe.each([
  [{ type: 'answer', text: hash(9) }, 'cannot_plan', 'run.answered'],
  [{ type: 'retry', settings: settingsWith() }, 'agent_failed', 'run.retried'],
] as const)('a reply of %j', (reply, code, type) => {
  it('is taken once under its key, whether the run goes on or has stopped again', () => {
    const driven = new DrivenRun().passTo('plan').halt(code);
    const sent = { ...reply, requestKey: hash(1) };
    expect(driven.send(sent)).toContain(type);
    expect([driven.send(sent), driven.halt(code).send(sent)]).toEqual([[], []]);
    expect(driven.send({ ...reply, requestKey: hash(2) })).toContain(type);
  });

  it('is taken at each stop without one', () => {
    const driven = new DrivenRun().passTo('plan');
    for (const _ of [1, 2]) expect(driven.halt(code).send(reply)).toContain(type);
    expect(driven.run.replyKeys).toEqual([]);
  });
});
