import { anyOf, declaresOrLocks, entryPattern, envFor } from '@andon/ecosystems';
import { changedPaths, joinNul, prefixesOf, type Revision, textOf } from '@andon/git';
import { SANDBOX_HOME, type SetupNetwork } from '@andon/sandbox';
import { commandLine } from '@andon/settings';
import { join, posix } from 'node:path';
import { WorkingCopy, type WorkingCopyRequest } from '../working-copy';
import type { SetupCommand, SetupResult } from '../workspace';
import { type FileTexts, writeLayer } from '../layer';
import { forDisplay, runSetupCommand } from '../setup/shell';
import { allowedHosts, FIND_TOOLS } from './allowed-hosts';
import { type DependencyTree, isRegularFile } from './dependency-tree';
import { type LockJob, lockfileOf } from './lock-jobs';

const INCOMING = '/sandbox/incoming';
const LOCK_ENV = { ...envFor('lock', SANDBOX_HOME), NO_COLOR: '1' };

/** `prepared` is the base's, which has the tools. */
export interface LockRequest extends WorkingCopyRequest {
  dependencies: DependencyTree;
  jobs: readonly LockJob[];
  /** Its lockfiles are the ones to start from, so that a writer's own edits to them are lost. */
  start: Revision;
  isFinal: boolean;
}

export interface Locked extends SetupResult {
  /** Those that differ from the head's. */
  files: Map<string, string>;
}

/** Runs lock commands, with network, on a throwaway copy of the base that has the change's dependencies. */
export async function lock(request: LockRequest): Promise<Locked> {
  const { context, head, jobs } = request;
  const copy = await WorkingCopy.create({ ...request, head: context.base });
  try {
    const inputs = await inputsOf(request);
    const from = join(copy.folder, 'incoming');
    const deleted = await writeLayer(from, inputs);
    await copy.runScript(`xargs -0r rm -f -- && cp -RT --remove-destination ${INCOMING} .`, {
      stdin: joinNul(deleted),
      mounts: [{ kind: 'read', from, at: INCOMING }],
    });

    const commands: SetupCommand[] = [];
    const files = new Map<string, string>();
    const policy = { tree: 'changed', hosts: await allowedHosts(request, jobs.map(lockfileOf)) } as const;
    for (const job of jobs) {
      const result = await context.sandbox.withNetwork(policy, (network) => run(job, request, copy, network));
      commands.push(result);
      if (result.exitCode !== 0) return { ok: false, cached: false, commands, files: new Map() };
      for (const name of [job.tool.lockfile, ...(job.tool.perManifest ? [job.tool.manifest] : [])]) {
        const FILE = posix.join(job.folder, name);
        const text = await copy.runScript('[ ! -e "$FILE" ] || cat -- "$FILE"', { env: { FILE } });
        if (context.sandbox.networkSecrets.some((secret) => text.includes(secret))) {
          const output = `A registry put its token in ${FILE}. Have it leave the token out of its download addresses.`;
          return { ok: false, cached: false, commands: [{ ...result, exitCode: 1, output }], files: new Map() };
        }
        if (text !== ((await textOf(head, FILE)) ?? '')) files.set(FILE, text);
      }
    }
    return { ok: true, cached: false, commands, files };
  } finally {
    await copy.remove();
  }
}

async function run(
  job: LockJob,
  { context, head, isFinal, signal }: LockRequest,
  copy: WorkingCopy,
  network: SetupNetwork,
): Promise<SetupCommand> {
  const { tool, folder, upgrade } = job;
  const manifestIn = async (revision: Revision): Promise<string> =>
    (await textOf(revision, posix.join(folder, tool.manifest))) ?? '';
  const tree = await head.tree();
  const words = tool.arguments({
    ...{ upgrade, isFinal, text: (await textOf(head, lockfileOf(job))) ?? '' },
    manifest: { before: await manifestIn(context.base), after: await manifestIn(head) },
    hasAbove: (name) => ['.', ...prefixesOf(folder)].some((above) => tree.has(posix.join(above, name))),
  });
  const command = commandLine({ run: `${tool.program} ${words}`, cwd: folder });
  const bounds = { deadlineMs: performance.now() + context.environment.timeoutMs, signal };
  const result = await runSetupCommand(
    (given) => copy.exec(given, LOCK_ENV, network),
    `${FIND_TOOLS}\n${command}`,
    bounds,
  );
  const missing =
    result.exitCode === 127 ? `\nAdd a command that installs ${tool.program} to \`setup\` in andon.yaml.` : '';
  return forDisplay({ ...result, command, output: result.output + missing }, network, context.sandbox.networkSecrets);
}

async function inputsOf({ context, prepared, head, start, dependencies, jobs }: LockRequest): Promise<FileTexts> {
  const { base } = context;
  const [before, after] = [await base.tree(), await head.tree()];
  const files: FileTexts = new Map();
  for (const path of prepared?.traces.flatMap(({ altered }) => altered) ?? []) {
    if (declaresOrLocks(path) && isRegularFile(path, before)) files.set(path, await textOf(base, path));
  }
  const source = anyOf(jobs.flatMap(({ tool }) => tool.source ?? []));
  for (const path of changedPaths(before, after)) {
    if (source.test(path) && isRegularFile(path, before, after)) files.set(path, await textOf(head, path));
  }
  for (const [path, text] of dependencies.files) files.set(path, text);
  for (const job of jobs) {
    const text = (await textOf(start, lockfileOf(job))) ?? (await textOf(head, lockfileOf(job)));
    const forgotten = job.tool.upgradesByRemoval ? job.upgrade.map((name) => entryPattern(job.tool, name)) : [];
    const kept = text?.split(/^(?=\S)/m).filter((entry) => !forgotten.some((pattern) => pattern.test(entry)));
    // An empty lockfile is one that has yet to be made, and not every tool can read it.
    files.set(lockfileOf(job), kept?.join('') || undefined);
  }
  return files;
}
