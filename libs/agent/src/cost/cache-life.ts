import type { Toolbox } from '../toolbox/tool';

export type CacheLife = '5m' | '1h';

/** These can run for longer than the short cache lasts, and the whole conversation would then be paid for again. */
const SLOW_TOOLS = ['run_command', 'run_tests', 'update_dependencies'];

/** Writing for an hour costs more, so only an agent that may wait that long does. */
export const cacheLifeFor = ({ definitions }: Toolbox): CacheLife =>
  definitions.some(({ name }) => SLOW_TOOLS.includes(name)) ? '1h' : '5m';
