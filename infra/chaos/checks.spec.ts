import { faultsOfDelivery, faultsOfRun } from './checks';

const event = (type: string, data: object) => ({ type, data });
const requested = event('run.requested', { branch: 'andon/a' });
const delivered = event('run.delivered', { commit: 'c', pullRequest: { number: 1 } });
const pull = { number: 1, branch: 'andon/a', commit: 'c' };

it.each([
  [[], [], ['it has 0 deliveries and 0 pull requests']],
  [[delivered, delivered], [pull], ['it has 2 deliveries and 1 pull requests']],
  [[delivered], [pull, { ...pull, number: 2 }], ['it has 1 deliveries and 2 pull requests']],
  [[delivered], [{ ...pull, commit: 'other' }], ['its pull request is not what was delivered']],
  [[delivered], [pull], []],
])('holds deliveries against the forge (%#)', (events, pulls, faults) => {
  expect([...faultsOfDelivery([requested, ...events], pulls)]).toEqual(faults);
});

const tried = { step: 1, token: 1 };
const step = [
  event('step.requested', { step: 1, node: 'triage' }),
  event('step.started', tried),
  event('step.finished', { step: 1, outcome: 'passed' }),
];

it.each([
  ['triage passed, and no worker performed it', step, []],
  ['triage was performed 2 times, and cut off only 0 times', step, [tried, tried]],
  ['step 1 ran without a lease', step, [{ step: 1, token: 2 }]],
  ['step 1 ran again after it had finished', [...step, event('step.started', { step: 1, token: 2 })], [tried]],
  ['TRIAGE was asked 0 times under 1 leases', step, [tried]],
])('notices that %s', (fault, events, performed) => {
  expect([...faultsOfRun(events, performed, [])]).toContain(fault);
});
