// npm run test:chaos -- [--short] [--runs N] [--json]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { extendPath } from '../bootstrap/path.js';
import { importScript } from '../fleet/libraries';

const { values } = parseArgs({
  options: { short: { type: 'boolean' }, runs: { type: 'string' }, json: { type: 'boolean' } },
});
const runs = Number(values.runs ?? (values.short ? 6 : 200));
if (!Number.isInteger(runs) || runs < 1) {
  console.error('Give --runs a whole number above 0.');
  process.exit(2);
}

extendPath(process.env);
const startMs = Date.now();
const seconds = (ms) => (ms / 1000).toFixed(1);
const say = (text) => console.error(`${seconds(Date.now() - startMs).padStart(6)} s  ${text}`);
const scratch = mkdtempSync(join(tmpdir(), 'andon-chaos-'));
const started = [];
try {
  const { weather } = await importScript('infra/chaos/storm.js');
  const report = await weather({ scratch, runs, short: values.short, say }, (part) => (started.unshift(part), part));
  const text = [
    ...Object.entries(report.counts).map(([what, count]) => `${String(count).padStart(6)}  ${what}`),
    `A killed worker's step restarted after ${report.recoveriesMs.map(seconds).join(', ')} s`,
    ...report.failures,
    report.failures.length > 0
      ? 'Failed.'
      : 'No run was lost, stuck or delivered twice, and no finished step repeated.',
  ];
  console.log(values.json ? JSON.stringify(report) : text.join('\n'));
  process.exitCode = report.failures.length > 0 ? 1 : 0;
} catch (error) {
  console.error(error);
  process.exitCode = 1;
}
for (const part of started) await part.stop();
rmSync(scratch, { recursive: true, force: true });
// A fault that was under way when the test failed may still be waiting.
process.exit();
