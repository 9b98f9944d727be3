import { filled } from '../commands/define';

export const LOOPBACK = '127.0.0.1';

export const HOST_OPTION = [
  '--host <address>',
  `the address to listen on, such as 0.0.0.0 for all (default: ${LOOPBACK})`,
  filled,
] as const;
