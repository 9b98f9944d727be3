import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { programsFolder } from '../../../infra/bootstrap/path.js';

/** For `sandbox.mounts`, on a machine whose PostgreSQL is the one that Andon unpacked. */
export const POSTGRES_MOUNTS = [programsFolder(), programsFolder(userInfo().homedir)].filter(existsSync);

/** `node sql.js QUERY` prints the first value. Only `initdb` and `postgres` are sure to be installed, not `psql`. */
export const SQL_CLIENT = `
const sized = (text) => {
  const message = Buffer.from('size' + text);
  message.writeInt32BE(message.length);
  return message;
};
const socket = require('node:net').connect(5432, '127.0.0.1');
socket.write(sized('\\0\\x03\\0\\0user\\0sandbox\\0database\\0postgres\\0\\0'));
socket.write(Buffer.concat([Buffer.from('Q'), sized(process.argv[2] + '\\0'), Buffer.from('X'), sized('')]));
require('node:stream/consumers').buffer(socket).then((answer) => {
  for (let at = 0; at < answer.length; at += 1 + answer.readInt32BE(at + 1)) {
    const [kind, end] = [String.fromCharCode(answer[at]), at + 1 + answer.readInt32BE(at + 1)];
    if (kind === 'E') throw new Error(answer.toString('utf8', at + 5, end));
    if (kind === 'D') console.log(answer.toString('utf8', at + 11, end));
  }
});
`;
