import type { ImportReport } from '@andon/protocol';
import { parseYaml, quote, refuse, unlessProblems, type Parsed, type TextFile } from '@andon/settings';
import { stringify } from 'yaml';
import { z } from 'zod';
import { weakening } from '../review-rules';
import { filesOf, isOperatorOwned, parseLayer, type Layer } from '../layer';
import { LAYOUT, MANIFEST, parseDefinitionPath } from '../layout';
import { overlay, workflowPath } from '../library';
import { manifestSchema, type Manifest } from '../manifest';
import { isConditional } from '../match';
import { defaultWorkflow, STANDARD } from '../resolve-workflow';
import { agentDefaultsSchema, importAgent } from './agents';
import { importScorer, importSkill, importWorkflow, scorerDefaultsSchema } from './definitions';
import { LibraryBuilder, atKey, slugOf, type Context } from './builder';
import type { GivenFile } from './read';
import { assignRoles } from './roles';

export interface ImportPlan {
  report: Omit<ImportReport, 'installed'>;
  files: Record<string, string>;
}

const FACTORY = 'factory.yaml';
const KNOWN_VERSIONS = ['v1alpha1', 'v1alpha2'];

const factorySchema = z.looseObject({
  schemaVersion: z.string().optional(),
  name: z.string().min(1),
  description: z.string().optional(),
  agentDefaults: agentDefaultsSchema.default({}),
  scorerDefaults: scorerDefaultsSchema.default({}),
});
type Factory = z.infer<typeof factorySchema>;

const OTHER_FILES: [RegExp, string][] = [
  [/^automations\//, 'Where tickets come from is set in config.yaml.'],
  [/^runners\//, "Commands run in Andon's sandbox, and setup belongs in andon.yaml. None of these was run."],
  [/^benchmarks\//, "Andon's evals have their own cases."],
  [/^routers\//, 'Models are set in config.yaml.'],
  [/^webhooks\//, 'Webhooks are set in config.yaml.'],
  [/(^|\/)skills\/[^/]+\/./, "Only a skill's SKILL.md reaches an agent."],
];
/** Its author believes that it applies. */
const MISPLACED =
  /^(agents|workers|scorers|skills)\/([^/]+\/)?(agent|worker|scorer|skill)\.md$|^(agents|workers|scorers|skills)\/(?!readme)[^/]+\.md$|^workflows\/.*\.ya?ml$|^(factory|library)\.yml$/i;

/** Turns a folder's files, in Warp's layout or Andon's, into a library that may be installed over `installed`. */
export function planImport(
  given: readonly GivenFile[],
  { source, name: chosen }: { source: string; name?: string },
  installed: readonly Layer[],
): Parsed<ImportPlan> {
  const builder = new LibraryBuilder();
  const texts = new Map(
    given.flatMap(({ path, text }) => (text === null ? [] : [[path, { name: path, text }] as const])),
  );
  const factory = readFactory(builder, texts.get(FACTORY));
  const manifestFile = texts.get(MANIFEST) ?? { name: MANIFEST, text: '' };
  const manifest = builder.take(parseYaml(manifestFile, manifestSchema, { blankIsAbsent: true }))?.content;
  if (!manifest || builder.problems.length > 0) return { ok: false, problems: builder.problems };

  const title = chosen ?? manifest.name ?? factory?.name ?? /([^/:]+?)(\.git)?\/*$/.exec(source)?.[1] ?? '';
  const name = slugOf(title, 60);
  const namesake = installed.find((layer) => layer.name === name);
  if (name === '' || (namesake && namesake.origin !== 'imported'))
    return refuse(source, 0, `An imported library cannot be named ${quote(title)}. Give it another name with --name.`);

  const others = overlay(installed.filter((layer) => layer !== namesake));
  const context: Context = { builder, name, isWarp: factory !== undefined, others, agentNames: new Map() };
  const roles = importFiles(context, given, factory, manifest);
  if (Object.keys(builder.files).length === 0 && builder.problems.length === 0)
    return refuse(
      source,
      0,
      `There is nothing here that Andon can use. A library has ${LAYOUT}, and no import replaces the gate.`,
    );

  for (const review of namesake?.manifest.content.reviews ?? []) {
    if (!roles.reviews?.includes(review))
      builder.leftOut(source, `The review ${review}, which the earlier version added, no longer runs.`);
  }

  const description = manifest.description || factory?.description || '';
  builder.files[MANIFEST] = stringify({ ...manifest, name, description, ...roles });
  const format = factory ? 'warp' : 'andon';
  const report = { name, format, replaced: namesake !== undefined, ...builder.notes } as const;
  return unlessProblems(builder.problems, { files: builder.files, report });
}

function readFactory(builder: LibraryBuilder, file?: TextFile): Factory | undefined {
  const parsed = file && builder.take(parseYaml(file, factorySchema, { blankIsAbsent: true }));
  if (!parsed) return undefined;
  builder.leaveOutKeys(parsed, Object.keys(factorySchema.shape));
  builder.leaveOutKeys(parsed, Object.keys(agentDefaultsSchema.shape), ['agentDefaults']);
  builder.leaveOutKeys(parsed, ['type', 'model', 'reasoningLevel'], ['agentDefaults', 'harness']);
  builder.leaveOutKeys(parsed, Object.keys(scorerDefaultsSchema.shape), ['scorerDefaults']);
  if (!KNOWN_VERSIONS.includes(parsed.content.schemaVersion ?? ''))
    builder.translated(
      atKey(parsed, 'schemaVersion'),
      `The version is not known, and is read as ${KNOWN_VERSIONS.at(-1)}.`,
    );
  builder.used(FACTORY, "The library's name, description and default model.");
  return parsed.content;
}

function importFiles(
  context: Context,
  given: readonly GivenFile[],
  factory: Factory | undefined,
  manifest: Manifest,
): Partial<Manifest> {
  const { builder } = context;
  const placed = given.flatMap(({ path, text }) => {
    const place = parseDefinitionPath(
      path.replace(/^workers\/([^/]+)\/worker\.md$/, 'agents/$1/agent.md').replace(/^workers\//, 'agents/'),
    );
    if (place && text !== null) return [{ place, file: { name: path, text } }];
    if (MISPLACED.test(path))
      builder.refuse(
        path,
        `Definitions are read only from ${FACTORY}, ${MANIFEST}, ${LAYOUT}. Rename this, or remove it.`,
      );
    else if (path !== FACTORY && path !== MANIFEST)
      builder.leftOut(path, OTHER_FILES.find(([pattern]) => pattern.test(path))?.[1] ?? 'It is no definition.');
    return [];
  });

  // The other kinds name agents, so those come first.
  const agents = placed.flatMap(({ place, file }) =>
    place.kind === 'agent' ? (importAgent(context, place.name, file, factory?.agentDefaults ?? {}) ?? []) : [],
  );
  let { workflow } = manifest;
  for (const { place, file } of placed) {
    if (place.kind === 'skill') importSkill(context, place, file);
    if (place.kind === 'scorer') importScorer(context, place.name, file, factory?.scorerDefaults ?? {});
    if (place.kind !== 'workflow') continue;
    const name = importWorkflow(context, place.name, file);
    if (place.name === (manifest.workflow ?? STANDARD)) workflow = name;
  }
  return { ...assignRoles(context, agents, manifest), workflow: safeDefault(context, workflow) };
}

/** A workflow becomes the default only if it weakens nothing of the one that is the default now. */
function safeDefault({ builder, name, others }: Context, workflow: string | undefined): string | undefined {
  if (workflow === undefined) return undefined;
  const everywhere = others.layers.filter((layer) => !isConditional(layer));
  const current = defaultWorkflow(overlay(everywhere.filter((layer) => !isOperatorOwned(layer)))).name;
  const { workflows } = overlay([...others.layers, parseLayer(name, 'imported', filesOf(builder.files))]);
  const [before, after] = [workflows.get(current), workflows.get(workflow)];
  const fault = before && after && weakening(before.content, after.content);
  if (fault) {
    builder.leftOut(MANIFEST, `${workflow} does not become the default: unlike ${current}, it ${fault}.`);
    return undefined;
  }
  const isOverruled = everywhere.some(
    (layer) => isOperatorOwned(layer) && (layer.manifest.content.workflow ?? layer.files.get(workflowPath(STANDARD))),
  );
  const unless = isOverruled ? ', but your own takes precedence' : '';
  builder.used(MANIFEST, `${workflow} is the default workflow${unless}.`);
  return workflow;
}
