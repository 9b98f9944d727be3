import type { PathTest } from '@andon/guards';
import type { Restoration } from '@andon/workspace';
import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { MANIFEST_PARTS } from './manifest-parts';
import { reachOf, scriptsOf, type BaseFiles, type Reach } from './reach';

const RUNNER_SETTINGS = new RegExp(
  `(^|/)(${[
    '(jest|vitest|vite|playwright|cypress|ava|babel|eslint|karma)\\.(config|conf|workspace|setup)\\.[^/]+',
    '\\.(mocharc|taprc|nycrc|c8rc|babelrc|swcrc|eslintrc|eslintignore|npmrc|yarnrc|pnpmfile)[^/]*',
    '(tsconfig[^/]*|turbo|nx|lerna|biome)\\.jsonc?|pnpm-workspace\\.yaml|mocha\\.opts',
    '\\.?(pytest|tox|mypy|ruff)\\.(ini|toml)|setup\\.cfg|\\.coveragerc|(conftest|sitecustomize|pytest|unittest)\\.py',
    'go\\.work|\\.golangci\\.\\w+|\\.cargo/config(\\.toml)?|\\.mvn/.+|junit-platform\\.properties|node_modules/.+|\\.venv/.+',
  ].join('|')})$`,
);

/** How a change alters what the verify commands run. */
export interface Steering {
  /** Files in which the commands themselves differ. */
  commands: string[];
  /** Files that configure a runner. */
  settings: string[];
  /** Give all of them the base's version. */
  restorations: Restoration[];
  /** The same for two changes only if they leave these files the same. */
  subject: string;
}

export interface Comparison {
  commands: readonly string[];
  touched: readonly string[];
  isTest: PathTest;
  base: BaseFiles;
  readChanged(path: string): Promise<string | undefined>;
}

export async function findSteering(comparison: Comparison): Promise<Steering> {
  const { commands, base, touched, isTest } = comparison;
  const reach = await reachOf(commands, base, touched);
  const steering: Omit<Steering, 'subject'> = { commands: [], settings: [], restorations: [] };
  const hash = createHash('sha256');

  for (const path of touched) {
    const isManifest = MANIFEST_PARTS.has(posix.basename(path)) && !isTest(path);
    const isCommand = reach.isCommandFile(path);
    if (!isManifest && !isCommand && !RUNNER_SETTINGS.test(path) && (!reach.programs.has(path) || isTest(path)))
      continue;

    const [before, after] = await Promise.all([base.read(path), comparison.readChanged(path)]);
    const restoration = isManifest ? restoreManifest(path, before, after) : { path };
    if (!restoration) continue;
    steering[isCommand || altersScripts(path, before, after, reach) ? 'commands' : 'settings'].push(path);
    steering.restorations.push(restoration);
    hash.update(JSON.stringify([path, after]));
  }
  return { ...steering, subject: hash.digest('hex') };
}

function restoreManifest(path: string, before: string | undefined, after: string | undefined): Restoration | undefined {
  // A new package brings checks of its own, and takes none away.
  if (before === undefined) return undefined;
  try {
    const text = MANIFEST_PARTS.get(posix.basename(path))?.(before, after ?? '');
    return text === undefined ? undefined : { path, text: after === undefined ? undefined : text };
  } catch {
    // What cannot be parsed cannot be compared in part.
    return { path };
  }
}

function altersScripts(path: string, before: string | undefined, after: string | undefined, reach: Reach): boolean {
  if (posix.basename(path) !== 'package.json') return false;
  const [old, now] = [scriptsOf(before), scriptsOf(after)];
  return [...reach.scripts].some((name) => old.get(name) !== now.get(name));
}
