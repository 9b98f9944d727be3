import { settingsWith } from '../test/driven-run';
import { costCapOf, overridesOf } from '.';

it.each([
  ['no overrides', undefined, undefined],
  ['a cap', { model: 'm', runCostUsd: 5 }, { model: 'm', runCostUsd: 5 }],
  ['a model and no cap', { model: 'm', runCostUsd: null }, { model: 'm', runCostUsd: undefined }],
  ['a cap that 0.1.0 kept only as its limit', {}, { runCostUsd: 3 }],
])('hands on the overrides of a run with %s', (_, overrides, expected) => {
  const settings = { ...settingsWith({ runCostUsd: 3 }), overrides };
  expect([overridesOf(settings), costCapOf(settings)]).toEqual([expected, expected?.runCostUsd]);
});
