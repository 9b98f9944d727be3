import type { Located } from '@andon/settings';
import type { AgentDefinition, Graph } from '@andon/workflow';
import { mayImportAssign } from './review-rules';
import type { Definition, Layer } from './layer';
import type { ScorerDefinition } from './scorer';

/** Libraries laid over each other. */
export interface Library {
  /** A later one replaces an earlier one's file at the same path. */
  layers: readonly Layer[];
  /** By path. */
  definitions: ReadonlyMap<string, Definition>;
  workflows: ReadonlyMap<string, Located<Graph>>;
  agents: ReadonlyMap<string, AgentDefinition>;
  scorers: ReadonlyMap<string, ScorerDefinition>;
}

export const agentPath = (name: string): string => `agents/${name}/agent.md`;
export const workflowPath = (name: string): string => `workflows/${name}.md`;

export function overlay(layers: readonly Layer[]): Library {
  const definitions = new Map<string, Definition>();
  for (const definition of layers.flatMap((layer) => layer.definitions)) {
    if (!cannotReplace(definitions.get(definition.path), definition)) definitions.set(definition.path, definition);
  }
  const all = [...definitions.values()];
  return {
    layers,
    definitions,
    workflows: new Map(all.flatMap((each) => (each.kind === 'workflow' ? [[each.name, each.content]] : []))),
    agents: new Map(all.flatMap((each) => (each.kind === 'agent' ? [[each.name, each.content]] : []))),
    scorers: new Map(all.flatMap((each) => (each.kind === 'scorer' ? [[each.name, each.content]] : []))),
  };
}

/** Importing avoids these names. This also holds when an upgrade brings a name that an import had taken. */
function cannotReplace(existing: Definition | undefined, newcomer: Definition): boolean {
  if (!existing || newcomer.origin !== 'imported') return false;
  if (existing.kind === 'agent') return !mayImportAssign(existing.content.agentType);
  return existing.origin === 'built-in' && (existing.kind === 'workflow' || existing.kind === 'skill');
}
