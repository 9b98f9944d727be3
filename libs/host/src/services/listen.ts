import { codeOf, Refusal } from '@andon/home';

export const LOOPBACK = '127.0.0.1';

/** Gives back as it is an error that has nothing to do with listening. */
export function listenRefusal(error: unknown, host: string, port: number, portSetting: string): unknown {
  const { syscall } = error as NodeJS.ErrnoException;
  if (codeOf(error) === 'EADDRINUSE' || (codeOf(error) === 'EACCES' && syscall === 'listen')) {
    return new Refusal(
      'port_unusable',
      `Port ${port} is taken or reserved. Choose another, or leave ${portSetting} out.`,
    );
  }
  if (syscall !== 'listen' && (error as { hostname?: string }).hostname !== host) return error;
  return new Refusal(
    'host_unusable',
    `${host} is not an address of this machine. Give --host one that is, or 0.0.0.0.`,
  );
}
