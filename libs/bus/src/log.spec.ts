import { jest } from '@jest/globals';
import { symbols } from 'pino';
import { log } from './log';

it("logs an error as one line of JSON, without a failed query's parameters", () => {
  const write = jest.spyOn(log[symbols.streamSym], 'write').mockReturnValue(true);
  const error = Object.assign(new Error('the disk\nis full'), { code: '53100', parameters: ['a ticket'] });
  log.error({ err: error }, 'Storing failed');
  log.error(error);

  const lines = write.mock.calls.map(([line]) => String(line));
  const err = { type: 'Error', message: error.message, code: '53100', stack: error.stack };
  expect(lines.map((line) => JSON.parse(line).err)).toEqual([err, err]);
  expect(lines.join('').split('\n')).toHaveLength(3);
});

it('goes on when its lines cannot be written', () => {
  const full = Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
  expect(() => log[symbols.streamSym].emit('error', full)).not.toThrow();
});
