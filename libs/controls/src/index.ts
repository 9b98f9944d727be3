export { CONTROLS } from './catalogue';
export { selfTest, type Verdict } from './self-test';
