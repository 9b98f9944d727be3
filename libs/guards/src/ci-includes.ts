import type { Repository } from '@andon/ecosystems';
import { matcherOf } from '@andon/run';
import { posix } from 'node:path';
import { isPair, parseAllDocuments, visit } from 'yaml';
import { isCiFile, isJenkinsfile } from './ci-paths';

interface System {
  starts: (path: string) => boolean;
  /** Globs, from the root, of what one of its files takes in. */
  includes: (text: string, path: string) => string[];
  /** Which of the files that they match can take in more. */
  follows: RegExp;
}

const YAML = /\.ya?ml$/;

/** The values in a YAML text whose keys, joined by dots, end like this. */
function valuesAt(keys: RegExp, text: string): string[] {
  // Stryker disable next-line ArrayDeclaration: each caller keeps only what looks like a path.
  const values: string[] = [];
  for (const document of parseAllDocuments(text)) {
    visit(document, {
      Scalar(_role, { source }, above) {
        const path = above.filter(isPair).map(({ key }) => String(key));
        if (keys.test(path.join('.'))) values.push(String(source));
      },
    });
  }
  return values;
}

const matchesOf = (pattern: RegExp, text: string): string[] => text.match(pattern) ?? [];

const SYSTEMS: System[] = [
  {
    starts: matcherOf(['.{github,gitea,forgejo}/**/*.{yml,yaml}']),
    // An action at the root is the project itself, whose source stays open.
    includes: (text) =>
      valuesAt(/\buses$/, text)
        .filter((used) => used.startsWith('.'))
        .map((used) => (posix.join(used, '/') === './' ? 'action.{yml,yaml}' : used)),
    follows: /\baction\.ya?ml$/,
  },
  {
    starts: matcherOf(['.gitlab-ci.{yml,yaml}']),
    // GitLab's `**.yml` reaches into every folder, and a variable may stand for any name.
    includes: (text) =>
      valuesAt(/\binclude(\.local)?$/, text)
        .filter((file) => YAML.test(file))
        .map((file) => file.replace(/\*\*(?!\/)/, '**/*').replace(/(?<=\/.*)\$(\{\w+\}|\w+)/g, '*')),
    follows: YAML,
  },
  {
    starts: matcherOf(['**/*azure-pipelines*.{yml,yaml}', '.{azure-pipelines,azuredevops,pipelines}/**/*.{yml,yaml}']),
    includes: (text, path) =>
      valuesAt(/\btemplate$/, text)
        .map((file) => file.replace('@self', ''))
        .filter((file) => YAML.test(file))
        .map((file) => (file.startsWith('/') ? file : posix.join(path, '..', file))),
    follows: YAML,
  },
  { starts: isJenkinsfile, includes: (text) => matchesOf(/(?<=\bload[ (]+['"])[\w./-]+/g, text), follows: /./ },
  {
    starts: matcherOf(['.buildkite/**/*.{yml,yaml}']),
    includes: (text) => matchesOf(/(?<=pipeline upload )[\w./-]+\.ya?ml/g, text),
    follows: YAML,
  },
];

/** Globs of the local actions, includes and templates that a repository's CI takes from outside its usual places. */
export async function findCiIncludes(repository: Repository): Promise<string[]> {
  const found = await Promise.all(SYSTEMS.map((system) => includesOf(system, repository)));
  return [...new Set(found.flat())].filter((glob) => !isCiFile(glob));
}

async function includesOf({ starts, includes, follows }: System, repository: Repository): Promise<string[]> {
  const globs = new Set<string>();
  const readAll = async (wanted: (path: string) => boolean): Promise<void> => {
    for (const path of repository.files.filter(wanted)) {
      const text = await repository.read(path);
      if (text) for (const glob of includes(text, path)) globs.add(posix.join('.', glob));
    }
  };
  await readAll(starts);
  // A set's loop also visits what is added during it.
  for (const glob of globs) {
    const matches = matcherOf([glob]);
    await readAll((path) => follows.test(path) && matches(path));
  }
  return [...globs];
}
