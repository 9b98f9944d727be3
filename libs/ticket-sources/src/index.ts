export { polledAt } from './adapters/issue/polls';
export { describeSchedules } from './adapters/schedule';
export type { IntakeConfig } from './projects';
export * from './replies';
export * from './repositories';
export * from './settings';
export * from './sources';
export * from './ticket-source';
