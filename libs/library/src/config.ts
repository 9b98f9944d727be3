import { BUILT_IN_EXECUTORS, executorSettingsProblems } from '@andon/agent/executors';
import type { Home } from '@andon/home';
import { configSchema, parseYaml, quote, refuseBadGlobs, suggest, unlessProblems } from '@andon/settings';
import type { Config, Located, Parsed, Problem, TextFile } from '@andon/settings';
import { checkIntakeSettings, intakeSettings } from '@andon/ticket-sources';
import type { z } from 'zod';
import { isAbsent, misnamed, readUserFile } from './user-file';

/** All of config.yaml, with the keys that forges and ticket sources declare. */
export const fullConfigSchema = configSchema.extend(intakeSettings);
export type FullConfig = z.infer<typeof fullConfigSchema>;

export function parseConfig(file: TextFile): Parsed<FullConfig> {
  const schema = fullConfigSchema.superRefine(checkIntakeSettings).superRefine(({ projects }, context) => {
    for (const [name, { allowProtected: entries }] of Object.entries(projects))
      refuseBadGlobs([{ path: ['projects', name, 'allowProtected'], entries }], context);
  });
  const config = parseYaml(file, schema, { blankIsAbsent: true });
  return config.ok ? unlessProblems(executorProblems(config.value), config.value.content) : config;
}

/** The operator's settings, or the defaults when there is no file. */
export async function loadConfig(home: Home): Promise<Parsed<FullConfig>> {
  const { configFile: name } = home;
  if (await isAbsent(name)) return (await misnamed(name)) ?? parseConfig({ name, text: '' });
  const file = await readUserFile(name);
  return file.ok ? parseConfig(file.value) : file;
}

function executorProblems({ content: { executor, executors }, problemAt }: Located<Config>): Problem[] {
  const problems = Object.entries(executors).flatMap(([name, settings]) =>
    executorSettingsProblems(name, settings).map(([key, message]) => problemAt(['executors', name, key], message)),
  );
  const known = [...new Set(['auto', ...BUILT_IN_EXECUTORS, ...Object.keys(executors)])];
  if (!known.includes(executor))
    problems.push(problemAt(['executor'], `executor cannot be ${quote(executor)}. ${suggest(executor, known)}`));
  return problems;
}
