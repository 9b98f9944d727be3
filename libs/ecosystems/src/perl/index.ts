import type { Ecosystem } from '../ecosystem';

export const perl: Ecosystem = { order: 210, paths: { runnerSettings: [/\.proverc/] } };
