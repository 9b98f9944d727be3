export { callAgent } from './call';
export { type AgentOptions, readRequest } from './request';
