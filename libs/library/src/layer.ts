import type { DefinitionSummary } from '@andon/protocol';
import { parseYaml, type Located, type Parsed, type Problem, type TextFile } from '@andon/settings';
import { locateWorkflow, parseAgent, type AgentDefinition, type Graph } from '@andon/workflow';
import { hash } from 'node:crypto';
import { MANIFEST, parseDefinitionPath, type DefinitionPath } from './layout';
import { manifestSchema, type Manifest } from './manifest';
import { parseScorer, type ScorerDefinition } from './scorer';
import { parseSkill, type SkillDefinition } from './skill';

export type Origin = DefinitionSummary['origin'];

export const isOperatorOwned = ({ origin }: { origin: Origin }): boolean => origin === 'folder' || origin === 'saved';

/** By their paths inside the library. */
export type Files = ReadonlyMap<string, TextFile>;

type Content =
  | { kind: 'workflow'; content: Located<Graph> }
  | { kind: 'agent'; content: AgentDefinition }
  | { kind: 'skill'; content: SkillDefinition }
  | { kind: 'scorer'; content: ScorerDefinition };

export type Definition = Content &
  Omit<DefinitionPath, 'kind'> & { path: string; file: TextFile; library: string; origin: Origin };

/** One library, as it was read. */
export interface Layer {
  name: string;
  origin: Origin;
  manifest: Located<Manifest>;
  /** All that were found, valid or not. */
  files: Files;
  definitions: Definition[];
  problems: Problem[];
}

/** The libraries on this machine's disk. */
export interface Folders {
  builtIn: Layer[];
  home: Layer;
}

/** The same for a file whose line ends or byte-order mark an editor or git has changed. */
export const hashOf = (text: string): string => hash('sha256', text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'));

export const filesOf = (texts: Record<string, string>, prefix = ''): Files =>
  new Map(Object.entries(texts).map(([path, text]) => [path, { name: prefix + path, text }]));

const PARSERS = {
  workflow: (_name: string, file: TextFile) => locateWorkflow(file),
  agent: parseAgent,
  skill: (_name: string, file: TextFile) => parseSkill(file),
  scorer: parseScorer,
};

const MAX_CACHED = 2000;
const parseCache = new Map<string, { text: string; parsed: Parsed<unknown> }>();

/** Every run reads every library, and nearly always finds the files as they were. */
function parseOnce({ kind, name }: DefinitionPath, file: TextFile): Parsed<unknown> {
  const key = JSON.stringify([kind, name, file.name]);
  const known = parseCache.get(key);
  if (known?.text === file.text) return known.parsed;
  if (parseCache.size >= MAX_CACHED) parseCache.clear();
  const parsed = PARSERS[kind](name, file);
  parseCache.set(key, { text: file.text, parsed });
  return parsed;
}

export function parseLayer(name: string, origin: Origin, files: Files, unread: Problem[] = []): Layer {
  const problems = [...unread];
  const definitions: Definition[] = [];
  for (const [path, file] of files) {
    const place = parseDefinitionPath(path);
    if (!place) continue;
    const parsed = parseOnce(place, file);
    if (parsed.ok)
      definitions.push({ ...place, content: parsed.value, path, file, library: name, origin } as Definition);
    else problems.push(...parsed.problems);
  }
  const file = files.get(MANIFEST);
  const manifest = file && parseYaml(file, manifestSchema, { blankIsAbsent: true });
  if (manifest?.ok === false) problems.push(...manifest.problems);
  const none: Located<Manifest> = {
    content: manifestSchema.parse({}),
    problemAt: (_path, message) => ({ file: MANIFEST, line: 0, message }),
  };
  return { name, origin, manifest: manifest?.ok ? manifest.value : none, files, definitions, problems };
}
