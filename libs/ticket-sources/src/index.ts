export { polledAt } from './adapters/issue/polls';
export { describeSchedules } from './adapters/schedule';
export { MOST_QUESTIONS, needsMention, questionOf, takesReplies } from './replies';
export { chooseRepository, hostedAt, nameOf, repositoriesOf, targetOf, type ProjectRepository } from './repositories';
export { checkIntakeSettings, intakeSettings } from './settings';
export { SOURCE_CREDENTIALS, TICKET_SOURCES, WEBHOOKS } from './sources';
export { BY_REQUEST, MOST_RUNS, type Inbox, type Intake, type Ticket, type Webhook } from './ticket-source';
