import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { delimiter } from 'node:path';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { HookRequest } from '../journal';
import { ASKING } from '../runner';
import { KEPT_OPTIONS, type OnLine, type Wrapper } from '../wrapper';
import { sandboxFiles } from './files';

const LINE_CHARACTERS = 2 ** 20;
const QUERY_BYTES = 64 * 2 ** 20;
/** A process that a test left behind may hold the tool's output open. */
const DRAINING_MS = 1000;
const BROKEN_PIPE = 141;

/** As without Andon: a runner that a test starts is left alone, and a build script that watches PATH sees no change. */
function toolEnvironment(): NodeJS.ProcessEnv {
  const { [ASKING]: folder, [KEPT_OPTIONS]: options, PATH = '', ...env } = process.env;
  const path = PATH.split(delimiter).filter((entry) => !entry.startsWith(`${folder}/`));
  return { ...env, PATH: path.join(delimiter), NODE_OPTIONS: options || undefined };
}

async function exitCodeOf(child: ChildProcess): Promise<number> {
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
  const forward = (signal: NodeJS.Signals): unknown => child.kill(signal);
  for (const signal of signals) process.on(signal, forward);
  const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  for (const signal of signals) process.off(signal, forward);
  return code ?? 128 + constants.signals[signal];
}

/** Takes the next chunk only when `flush` is done, so a slow reader slows the tool and fills no memory. */
async function readLines(stream: Readable, onLine: OnLine, flush: () => Promise<void>): Promise<void> {
  let open = '';
  for await (const chunk of stream.setEncoding('utf8') as AsyncIterable<string>) {
    const lines = (open + chunk).split('\n');
    open = lines.pop() ?? '';
    if (open.length > LINE_CHARACTERS) [open] = ['', lines.push(open)];
    for (const line of lines) onLine(line);
    await flush();
  }
  if (open) onLine(open);
}

/** The program of a hook. Its arguments are the request's file, the tool, and the tool's arguments. */
export async function runWrapper(wrapper: Wrapper): Promise<never> {
  const [requestFile = '', tool = '', ...args] = process.argv.slice(2);
  const { root, output, only } = JSON.parse(readFileSync(requestFile, 'utf8')) as HookRequest;
  const journal = `${output}/${String(process.hrtime.bigint()).padStart(20, '0')}-${process.pid}`;
  const env = toolEnvironment();
  let printed = '';
  const flush = (): Promise<void> => {
    const text = printed;
    printed = '';
    return new Promise((done) => process.stdout.write(text, () => done()));
  };
  process.stdout.on('error', () => process.exit(BROKEN_PIPE));

  const exitCode = await wrapper({
    ...{ args, only, cwd: process.cwd(), files: sandboxFiles(root) },
    print: (line) => (printed += `${line}\n`),
    printError: (line) => process.stderr.write(`${line}\n`),
    record: (entry) => appendFileSync(journal, `${JSON.stringify(entry)}\n`),
    query(words, { program = tool, cwd } = {}) {
      const { status, stdout } = spawnSync(program, words, { env, cwd, encoding: 'utf8', maxBuffer: QUERY_BYTES });
      return status === 0 ? stdout : '';
    },
    async run(words, onLine, onError) {
      const script = `exec "$0" "$@"${onError ? '' : ' 2>&1'}`;
      const child = spawn('/bin/sh', ['-c', script, tool, ...words], { env, stdio: ['inherit', 'pipe', 'pipe'] });
      let isOver = false;
      const untilOver =
        (take: OnLine): OnLine =>
        (line) =>
          void (isOver || take(line));
      const reading = [
        readLines(child.stdout, untilOver(onLine), flush),
        readLines(child.stderr, untilOver(onError ?? onLine), flush),
      ];
      const code = await exitCodeOf(child);
      await Promise.race([Promise.all(reading), sleep(DRAINING_MS)]);
      isOver = true;
      return code;
    },
  });
  await flush();
  return process.exit(exitCode ?? (await exitCodeOf(spawn(tool, args, { env, stdio: 'inherit' }))));
}
