// The part of this library that needs no run, and loads neither Nest nor the store.
export { askAgent, FAULT_CODES } from './ask-agent';
export { lostBytesRecord, refusePath } from './change-guards';
export { causeOf, describeCommands, type CommandRun } from './command-output';
export { extractGuidance, readGuidance } from './guidance';
export { renderPrompt, type Section } from './prompt';
export { scanChange } from './scan-change';
export { systemPrompt } from './system-prompt';
export { spellInvisible } from './unseen-changes';
