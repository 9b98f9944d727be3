import { changeNumber, DrivenRun, settingsWith } from '../test/driven-run';

const driver = { command: 'drive', description: 'Drives it.', seconds: 1, mounts: [] };

function uxOutcome(settings: object, { uiPaths = undefined, userVisible = true } = {}) {
  const driven = new DrivenRun({ ...settingsWith(), ...settings });
  driven.finish({ commands: { setup: [], verify: ['npm test'], uiPaths } });
  driven.passTo('plan').finish({ userVisible });
  driven.finish({ change: changeNumber(1) });
  return driven.passTo('gate').run.steps.at(-2).outcome;
}

const named = settingsWith({}, { ui: { paths: ['web/**'] } });

it.each([
  ['skipped', {}, {}],
  ['passed', {}, { uiPaths: ['src/**'] }],
  ['skipped', named, { uiPaths: ['src/**'] }],
  ['passed', { driver }, {}],
  ['passed', { review: { driver } }, {}],
  ['skipped', { review: {} }, {}],
  ['skipped', { driver }, { userVisible: false }],
  ['skipped', { ...named, driver }, {}],
])('has the UX review %s in case %#', (outcome, settings, more) => {
  expect(uxOutcome(settings, more)).toBe(outcome);
});

it.each([
  ['acceptance_unverified', {}, false],
  ['acceptance_unverified', { driver }, true],
  ['acceptance_unverified', { review: { driver } }, true],
  ['acceptance_unverified', settingsWith({}, { ui: { start: 'serve' } }), true],
  ['acceptance_unverified', settingsWith({}, { verify: ['make'] }), true],
  ['gate_escalated', { driver }, false],
])('lets a retry serve %s in case %# only with news of the product', (code, changes, serves) => {
  const driven = new DrivenRun().passTo('triage').halt(code);
  expect(Array.isArray(driven.send({ type: 'retry', settings: { ...settingsWith(), ...changes } }))).toBe(serves);
});
