export { CLAIM_MS, GRADING_TIMEOUT_MS, ScoreLog, today, type Entry } from './score-log';
export { digestOf, gradedSteps, isSampled, rubricOf, samplingRateOf } from './scorers';
export { newest, summaryOf } from './summary';
