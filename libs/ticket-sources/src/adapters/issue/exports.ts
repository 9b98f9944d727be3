export { Conversation, fromWriters } from './conversation';
export { ticketOfIssue } from './issue-ticket';
export { mentions } from './triggers';
