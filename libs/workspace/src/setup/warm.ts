import { WHEELS } from '@andon/sandbox';
import { readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import type { Scan } from '../scan';
import type { Trace } from './record';

// Back ends ask for these while they build, without declaring them.
const IMPLICIT_BUILD_REQUIREMENTS = ['setuptools', 'wheel', 'editables'];
const pyprojectSchema = z.object({ 'build-system': z.object({ requires: z.array(z.string()) }) });

// Go's build cache is addressed by content. It gets other people's packages only.
const GO_DEPENDENCIES =
  "go list -e -deps -test -f '{{if and (not .ForTest) (or .Standard (and .Module (not .Module.Main)))}}" +
  "{{.ImportPath}}{{end}}' ./... | xargs -r go build";

/** Commands that fill caches for steps without network. If one fails, a later step is slower or says why. */
export async function warmingCommands(workspace: Scan, traces: readonly Trace[]): Promise<string[][]> {
  const commands: string[][] = workspace.has('go.mod') ? [['sh', '-c', GO_DEPENDENCIES]] : [];
  const paths = [...workspace.keys()];
  const installsItself = traces.some(({ derived }) => derived.some((path) => path.endsWith('.dist-info')));
  if (!installsItself) return commands;

  const pip = paths.find((path) => path.endsWith('/bin/pip'));
  const projects = paths.filter((path) => posix.basename(path) === 'pyproject.toml' && !path.includes('site-packages'));
  const wasRead = (path: string): boolean => traces.some(({ inputs }) => inputs === 'all' || inputs.includes(path));
  const lists = await Promise.all(projects.filter(wasRead).map((path) => buildRequirements(workspace, path)));
  const distinct = new Map([IMPLICIT_BUILD_REQUIREMENTS, ...lists].map((list) => [list.join(), list]));
  for (const list of distinct.values()) {
    if (list.length > 0) commands.push([pip ?? 'pip', 'wheel', '--quiet', '--wheel-dir', WHEELS, '--', ...list]);
  }
  return commands;
}

async function buildRequirements(workspace: Scan, path: string): Promise<string[]> {
  const file = workspace.get(path);
  if (!file?.stat.isFile()) return [];
  const text = await readFile(file.location, 'utf8');
  try {
    return pyprojectSchema.parse(parse(text))['build-system'].requires;
  } catch {
    // pip falls back to setuptools where there is no such table.
    return [];
  }
}
