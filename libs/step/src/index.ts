export { Agents, type Question, type Reply } from './agents';
export * from './command-output';
export * from './dossier';
export * from './excerpt';
export * from './guidance';
export * from './job';
export * from './judged-change';
export { renderPrompt, type Section } from './prompt';
export * from './step-service';
