import type { DefinitionSummary, DefinitionView, LibraryView } from '@andon/protocol';
import { problemsOfLayers } from './validate-layers';
import { hashOf, type Layer } from './layer';
import { parseDefinitionPath } from './layout';
import { overlay } from './library';
import { isConditional } from './match';
import { builtInFiles } from './upgrades';
import type { Stored } from './stored';

/** Every file with a definition's path, even one that does not parse: that is the one to open and fix. */
function viewsOf(layers: readonly Layer[], { outdated }: Stored): DefinitionView[] {
  const shipped = builtInFiles(layers);
  const everywhere = overlay(
    layers.filter((layer) => !isConditional(layer) || layer.origin === 'built-in'),
  ).definitions;
  return layers.flatMap((layer) => {
    const { name: library, origin } = layer;
    const parsed = new Map(layer.definitions.map((definition) => [definition.path, definition]));
    return [...layer.files].flatMap(([path, { text }]): DefinitionView[] => {
      const place = parseDefinitionPath(path);
      if (!place) return [];
      const definition = parsed.get(path);
      const graph = definition?.kind === 'workflow' ? definition.content.content : null;
      const description = definition?.kind === 'workflow' ? graph?.description : definition?.content.description;
      const hash = hashOf(text);
      const builtInText = origin === 'built-in' ? null : (shipped.get(path)?.text ?? null);
      const isEdit = builtInText !== null && origin !== 'imported';
      const winner = everywhere.get(path)?.library ?? library;
      const isAbove = layers.findIndex(({ name }) => name === winner) > layers.indexOf(layer);
      const isReplaced = winner !== library && (isAbove || (definition !== undefined && !isConditional(layer)));
      return [
        {
          ...{ library, origin, path, kind: place.kind, name: place.name, hash, text, builtInText, graph },
          description: description ?? '',
          role: definition?.kind === 'agent' ? definition.content.agentType : null,
          replacedBy: isReplaced ? winner : null,
          edit: !isEdit ? null : outdated[path] === hash ? 'outdated' : 'edited',
        },
      ];
    });
  });
}

export function listLibraries(layers: readonly Layer[], stored: Stored): LibraryView {
  const summaryOf = ({ text, builtInText, graph, ...summary }: DefinitionView): DefinitionSummary => summary;
  return {
    libraries: layers
      .filter(({ files }) => files.size > 0)
      .map(({ name, origin, manifest: { content } }) => ({
        ...{ name, origin, description: content.description },
        ...{ languages: content.languages, frameworks: content.frameworks },
      })),
    definitions: viewsOf(layers, stored).map(summaryOf),
    problems: problemsOfLayers(layers),
  };
}

export const findDefinition = (
  layers: readonly Layer[],
  stored: Stored,
  { path, library }: { path: string; library?: string },
): DefinitionView | undefined =>
  viewsOf(layers, stored).findLast(
    (view) => view.path === path && (library === undefined ? view.replacedBy === null : view.library === library),
  );
