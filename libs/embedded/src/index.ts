export { EmbeddedServerError } from './embedded-server-error';
export { checkPrograms, installPrograms, type ProgramCheck } from './programs';
export { startServers, type ServerExit, type ServerOptions, type Servers, type WhichServers } from './servers';
