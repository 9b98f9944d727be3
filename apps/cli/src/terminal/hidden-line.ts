import { EXIT, Refusal } from '@andon/home';
import { createInterface } from 'node:readline';

/** Asks at the terminal, and shows nothing of what is typed. */
export function readHiddenLine(prompt: string): Promise<string> {
  const lines = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  process.stderr.write(prompt);
  return new Promise<string>((resolve, reject) => {
    lines.once('line', resolve);
    lines.once('close', () => reject(new Refusal('interrupted', 'Nothing was stored.', EXIT.interrupted)));
  }).finally(() => {
    lines.close();
    process.stderr.write('\n');
  });
}
