import { frameworksOf, packageKey, type Traits } from '@andon/ecosystems';
import type { Match } from '@andon/run';
import { isOperatorOwned, type Layer } from './layer';
import { overlay, type Library } from './library';

export interface Matched extends Omit<Match, 'workflow'> {
  library: Library;
}

type Found = Pick<Match, 'languages' | 'frameworks'>;

export const isConditional = ({ manifest: { content } }: Layer): boolean =>
  content.languages.length + content.frameworks.length > 0;

/** A library that lists both languages and frameworks needs one of each. */
function applicabilityOf(layer: Layer, found: Found, unread: number): Match['libraries'][number] {
  const { name } = layer;
  const evidence: string[] = [];
  for (const kind of ['languages', 'frameworks'] as const) {
    const wanted = layer.manifest.content[kind].map(packageKey);
    if (wanted.length === 0) continue;
    const trait = found[kind].find((each) => wanted.includes(each.name));
    const doubt = kind === 'frameworks' && unread > 0 ? `, as far as is known: ${unread} manifests were not read` : '';
    if (!trait) return { name, applies: false, reason: `The repository has no ${wanted.join(' or ')}${doubt}.` };
    evidence.push(`${trait.name} (${trait.evidence})`);
  }
  const reason =
    evidence.length > 0 ? `The repository has ${evidence.join(' and ')}.` : 'It applies to every repository.';
  return { name, applies: true, reason };
}

/** The part of what is installed that applies to one repository. */
export function matchLibraries({ layers }: Library, traits: Traits): Matched {
  const named = layers.flatMap(({ manifest }) => manifest.content.frameworks);
  const found = { languages: traits.languages, frameworks: frameworksOf(traits, named) };
  const results = layers
    .filter(({ files }) => files.size > 0)
    .map((layer) => ({ layer, ...applicabilityOf(layer, found, traits.unread) }));

  // An edited skill is still for the same language.
  const pathsWhere = (applying: boolean): Set<string> =>
    new Set(
      results.flatMap(({ layer, applies }) =>
        applies === applying && !isOperatorOwned(layer) ? [...layer.files.keys()] : [],
      ),
    );
  const [here, elsewhere] = [pathsWhere(true), pathsWhere(false)];
  const applying = results
    .filter(({ applies }) => applies)
    .map(({ layer }) => ({
      ...layer,
      definitions: layer.definitions.filter(
        ({ path, kind }) => kind !== 'skill' || here.has(path) || !elsewhere.has(path),
      ),
    }));
  const libraries = results.map(({ name, applies, reason }) => ({ name, applies, reason }));
  return { ...found, libraries, library: overlay(applying) };
}
