// npm run test:chaos -- [--short] [--runs N] [--json]
import { parseArgs } from 'node:util';
import { wholeNumber, withScratch } from '../fleet/harness';
import { runScenario } from './scenario';

const { values } = parseArgs({
  options: { short: { type: 'boolean', default: false }, runs: { type: 'string' }, json: { type: 'boolean' } },
});
const runs = wholeNumber('--runs', values.runs ?? (values.short ? 6 : 200));

const seconds = (ms: number): string => (ms / 1000).toFixed(1);
const say = (text: string): void => console.error(`${seconds(performance.now()).padStart(6)} s  ${text}`);
const report = await withScratch((scratch) => runScenario(scratch, { runs, short: values.short, say }));
const failed = report.failures.length > 0;
const text = [
  ...Object.entries(report.counts).map(([what, count]) => `${String(count).padStart(6)}  ${what}`),
  `A killed worker's step restarted after ${report.recoveriesMs.map(seconds).join(', ')} s`,
  ...report.failures,
  failed ? 'Failed.' : 'No run was lost, stuck or delivered twice, and no finished step repeated.',
];
console.log(values.json ? JSON.stringify(report) : text.join('\n'));
// A fault that was under way when the test failed may still be waiting.
process.exit(failed ? 1 : 0);
