import type { Ecosystem } from '../ecosystem';

export const dart: Ecosystem = { order: 200, paths: { runnerSettings: [/dart_test\.yaml/] } };
