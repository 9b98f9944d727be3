export { embeddedNatsUrl } from './nats';
export { NATS_USERS, natsAccounts, type NatsUser } from './nats-accounts';
export { checkGit, checkPrograms, findProgram, installPrograms } from './programs';
export { startServers, type Servers } from './servers';
