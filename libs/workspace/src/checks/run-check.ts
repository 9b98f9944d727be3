import { removeFolder } from '@andon/cache';
import {
  askRunners,
  canNarrow,
  isInstallFolder,
  readNamedReport,
  ReportBuilder,
  RUNNERS,
  type Selection,
  type TestCase,
  type TestReport,
} from '@andon/ecosystems';
import { packageRoot } from '@andon/home';
import { type Command, type CommandResult, type Mount, SANDBOX_HOME, strictShell, WORKSPACE } from '@andon/sandbox';
import { type CommandEntry, commandLine } from '@andon/settings';
import { mkdir, stat, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import picomatch from 'picomatch';
import { scan } from '../scan';
import type { HeldCopy, Workspace } from '../workspace';
import { reportFiles } from './report-files';

const MAX_OUTPUT_BYTES = 2 * 2 ** 20;
const PLACES = { hooks: '/sandbox/hooks', folder: '/sandbox/tests', output: '/sandbox/results' };

export interface CheckOptions extends Pick<Command, 'timeoutMs' | 'signal' | 'maxOutputBytes'> {
  /** With these or `onlyFiles`, the runners leave out what they can of the rest. */
  only?: readonly TestCase[];
  /** Test files, from the root, as a report names them. */
  onlyFiles?: readonly string[];
  /** Parts of tests' names, within `onlyFiles` if there are any. */
  onlyNames?: readonly string[];
}

export interface CheckResult extends CommandResult {
  /** Unset where only the exit code is known. */
  report?: TestReport;
  /** Tests may have been left out, so only the report says anything, and only about those that it has. */
  narrowed: boolean;
}

/** Runs a verify entry beside the project's services, and reads which tests it ran. */
export function runCheck(
  workspace: Pick<Workspace, 'hold'>,
  entry: CommandEntry,
  { only: tests = [], onlyFiles: files = [], onlyNames: names = [], ...bounds }: CheckOptions,
): Promise<CheckResult> {
  const { cwd = '.', report: glob } = typeof entry === 'string' ? {} : entry;
  const only = !glob && tests.length + files.length + names.length > 0 ? { tests, files, names } : undefined;
  const argv = strictShell(commandLine(entry));
  const command = { maxOutputBytes: MAX_OUTPUT_BYTES, ...bounds, argv, withServices: true };
  return workspace.hold(async (copy) => {
    const builder = new ReportBuilder();
    const result = await (glob
      ? withNamedReport(copy, command, builder, { cwd, glob })
      : withRunners(copy, command, builder, { cwd, only }));
    const { report } = builder;
    if (!report) return { ...result, narrowed: false };
    if (result.timedOut || result.limit) builder.markPartial();
    const narrowed = only !== undefined && (report.tests.length === 0 || report.tests.some((one) => canNarrow([one])));
    return { ...result, report, narrowed };
  });
}

async function withRunners(
  copy: HeldCopy,
  command: Command,
  builder: ReportBuilder,
  request: { cwd: string; only?: Selection },
): Promise<CommandResult> {
  const { files, placed, argv } = askRunners({
    ...PLACES,
    ...request,
    root: WORKSPACE,
    home: SANDBOX_HOME,
    node: process.execPath,
  });
  const folder = join(copy.folder, 'check');
  const [given, output] = [join(folder, 'given'), join(folder, 'output')];
  try {
    for (const [path, text] of Object.entries(files)) {
      await mkdir(dirname(join(given, path)), { recursive: true });
      await writeFile(join(given, path), text, { mode: 0o755 });
    }
    for (const { names } of RUNNERS) await mkdir(join(output, names[0]), { recursive: true });
    const mounts: Mount[] = [
      { kind: 'read', at: PLACES.hooks, from: join(packageRoot, 'dist', 'hooks') },
      { kind: 'read', at: PLACES.folder, from: given },
      { kind: 'write', at: PLACES.output, from: output },
      ...Object.entries(placed).map(([at, text]): Mount => ({ kind: 'text', at, text })),
    ];
    const result = await copy.exec({ ...command, argv: [...argv, ...command.argv], mounts });
    const found = [...(await scan(output))];
    for (const runner of RUNNERS) {
      const [name] = runner.names;
      const own = found.filter(([path]) => path.startsWith(`${name}/`));
      await builder.reading({ name, runner: name }, async () => {
        const written = reportFiles(own.map(([path, file]) => [path.slice(name.length + 1), file]));
        if (written.length > 0) await runner.read(written, builder);
      });
    }
    return result;
  } finally {
    await removeFolder(folder);
  }
}

async function withNamedReport(
  copy: HeldCopy,
  command: Command,
  builder: ReportBuilder,
  { cwd, glob }: { cwd: string; glob: string },
): Promise<CommandResult> {
  const source = { name: glob, runner: 'report' };
  const matches = picomatch(posix.normalize(glob), { dot: true });
  const isNamed = (path: string): boolean => matches(posix.relative(`/${cwd}`, `/${path}`));
  // A report that was committed, or that setup or an earlier entry left, has a time from before this.
  const marker = join(copy.folder, 'check-started');
  await writeFile(marker, ' ');
  const startedNs = (await stat(marker, { bigint: true })).mtimeNs;
  const result = await copy.exec(command);
  const found = [...(await scan(copy.written, isInstallFolder))];
  const fresh = found.filter(
    ([path, { stat }]) => stat.mtimeNs > startedNs && stat.ctimeNs > startedNs && isNamed(path),
  );
  await builder.reading(source, async () => {
    const files = reportFiles(fresh);
    const message = `The command wrote no file that matches \`${glob}\`, which is its \`report\`.`;
    if (files.length === 0) builder.addBroken({ ...source, message });
    for (const file of files)
      await builder.reading({ ...source, name: file.path }, () =>
        readNamedReport(file, builder, { root: WORKSPACE, cwd }),
      );
  });
  return result;
}
