import { verifyExport, type Verdict } from '@andon/audit';
import { EXIT, Refusal } from '@andon/home';
import { setFlagsFromString } from 'node:v8';
import type { JsonOption } from '../commands/define';
import { colors, print, printJson } from '../terminal/output';
import { oneLine } from '../terminal/text';
import { linesOfFile, readKeyFile } from './files';
import { PackedShelf } from './packed-shelf';

export interface VerifyOptions extends JsonOption {
  key: string;
  earlier?: string[];
  epoch?: number;
}

const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

function describe(verdict: Verdict, keyId: string): string[] {
  if (!verdict.ok) {
    const place = verdict.line > 0 ? ` at line ${verdict.line}` : '';
    return [`${colors.red('Not verified')} (${verdict.code})${place}.`, oneLine(verdict.message)];
  }
  const { events, runs, checkpoints, readyCommits, purges, earlierEvents, epoch, exportedAt } = verdict;
  return [
    `${colors.green('Verified')}: ${counted(events, 'event')} and ${counted(runs, 'run')}, under ${counted(checkpoints, 'checkpoint')}.`,
    `${counted(readyCommits, 'ready commit')} passed verification, every review that applies, and the gate.`,
    `Exported at ${exportedAt}, and signed with the key ${keyId.slice(0, 12)}.`,
    ...(earlierEvents > 0 ? [`It continues what you kept, over the first ${counted(earlierEvents, 'event')}.`] : []),
    ...(purges > 0 ? [`The log records ${counted(purges, 'purge')}.`] : []),
    ...(epoch > 1 ? [`The log was signed anew: this is epoch ${epoch}.`] : []),
  ];
}

export async function verify(file: string, options: VerifyOptions): Promise<void> {
  const { earlier: files = [], epoch, json } = options;
  if ([file, options.key, ...files].filter((name) => name === '-').length > 1) {
    throw new Refusal('bad_usage', 'Only one file can come from standard input.');
  }
  // By default V8 lets garbage grow to several times what is live.
  setFlagsFromString('--heap-growing-percent=30');
  const key = await readKeyFile(options.key);
  const earlier = files.map((name) => ({ name, lines: linesOfFile(name) }));
  const verdict = await verifyExport(linesOfFile(file), { key, earlier, epoch, shelf: new PackedShelf() });
  if (json) printJson({ ...verdict, keyId: key.id });
  else print(...describe(verdict, key.id));
  process.exitCode = verdict.ok ? EXIT.ok : EXIT.failed;
}
