import { openRepository } from '@andon/git';
import type { Change } from '@andon/run';
import { type Environment, type OpenRequest, type Workspace, Workspaces } from '@andon/workspace';
import { execFileSync } from 'node:child_process';
import { memoryArtifacts } from './artifacts';
import { createRepository, type Files, temporaryFolder, writeFiles } from './repository';

export const LAYERINGS = ['overlay', 'copy'] as const;
export type Layering = (typeof LAYERINGS)[number];

/** For `copy`, bubblewrap is wrapped so that it refuses overlays, as releases before 0.11 do. */
export function hostEnvFor(layering: Layering): NodeJS.ProcessEnv {
  if (layering === 'overlay') return { ...process.env };
  const bwrap = execFileSync('sh', ['-c', 'command -v bwrap'], { encoding: 'utf8' }).trim();
  const folder = temporaryFolder();
  const script = [
    '#!/bin/bash',
    `[ "$1" = --args ] || exec '${bwrap}' "$@"`,
    'mapfile -t -d "" options <&"$2"',
    '[[ " ${options[*]} " == *" --overlay-src "* ]] && echo "bwrap: Unknown option --overlay-src" >&2 && exit 1',
    `exec '${bwrap}' "\${options[@]}" "\${@:3}"`,
  ];
  writeFiles(folder, { bwrap: script.join('\n') });
  return { ...process.env, PATH: `${folder}:${process.env.PATH}` };
}

export const isEnvFile = (path: string): boolean => /(^|\/)\.env$/.test(path);

export function runScript(workspace: Workspace, script: string) {
  return workspace.exec({ argv: ['sh', '-c', script], timeoutMs: 300_000 });
}

/** The output of a script that has to succeed. */
export async function outputOf(workspace: Workspace, script: string): Promise<string> {
  const { exitCode, stdout, stderr } = await runScript(workspace, script);
  if (exitCode !== 0) throw new Error(`\`${script}\` ended with ${exitCode}:\n${stdout}${stderr}`);
  return stdout.trim();
}

export interface FixtureOptions extends Partial<Omit<Environment, 'source'>> {
  hostEnv?: NodeJS.ProcessEnv;
}

/** A repository, stored as a run's source, with a cache of its own. */
export async function workspaceFixture(files: Files | string, { hostEnv, ...settings }: FixtureOptions = {}) {
  const folder = typeof files === 'string' ? files : createRepository(files);
  const cacheDir = temporaryFolder();
  const artifacts = memoryArtifacts();
  const workspaces = new Workspaces({ cacheDir, artifacts, hostEnv });
  const { signal } = new AbortController();
  const store = async () => (await openRepository({ location: folder, cacheDir })).store([], artifacts);
  const environment: Environment = {
    ...{ setup: [], env: {}, sandbox: { mounts: [], env: [] }, timeoutMs: 600_000, ...settings },
    source: await store(),
  };
  const open = (request: Partial<OpenRequest> = {}) => workspaces.open({ environment, signal, ...request });

  async function within<T>(request: Partial<OpenRequest>, work: (workspace: Workspace) => Promise<T>): Promise<T> {
    const workspace = await open(request);
    return work(workspace).finally(() => workspace.close());
  }

  return {
    ...{ folder, cacheDir, artifacts, workspaces, environment, signal, open },
    /** Makes the repository's newest commit the base. */
    async moveBase() {
      environment.source = await store();
    },
    setUp: () => workspaces.setUp(environment, signal),
    /** What an agent that runs this script leaves. */
    edit: (script: string, change?: Change) =>
      within({ change, hide: isEnvFile }, async (workspace) => {
        await outputOf(workspace, script);
        return workspace.snapshot('Edit');
      }),
    verify: (script: string, change?: Change) => within({ change }, (workspace) => runScript(workspace, script)),
    async changed(change: Change) {
      return (await workspaces.diff(environment.source, change)).files.map(({ status, path }) => `${status} ${path}`);
    },
  };
}
