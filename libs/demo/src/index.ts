export { EXAMPLES, finishDemo, provideBrowser, withDemoRun } from './demo';
