import { matcherOf, type GuardRecord, type PathTest } from '@andon/run';
import { isCiFile } from './ci-paths';
import { listPaths } from './list-paths';

/** The one kind of file that a writer may change. */
export interface PathKind {
  role: string;
  /** As in "may change only …". */
  name: string;
  has: PathTest;
}

// By the end of the name, so that a script in docs/ is no documentation.
const PROSE = /\.(md|mdx|markdown|rst|adoc)$|(^|\/)(README|CHANGELOG|NOTICE|AUTHORS)(\.txt)?$/;
const FIGURE = /(^|\/)docs?\/.*\.(png|jpg|jpeg|gif|svg|webp)$/;

const INFRA_PATHS = [
  '{infra,infrastructure,deploy,deployment,deployments,ops,terraform,ansible,helm,k8s,kubernetes}/**',
  '{.devcontainer,Procfile,fly.toml}',
  '**/{Dockerfile,Containerfile,*.Dockerfile,.dockerignore}',
  '**/{compose,docker-compose}{,.*}.{yml,yaml}',
  '**/*.{tf,tfvars,hcl,bicep}',
];

/** Unset for a writer that may change any kind of file. */
export function pathKindOf(
  role: string | undefined,
  isTest: PathTest,
  // Stryker disable next-line ArrayDeclaration: it would only add a path that no repository has.
  ciIncludes: readonly string[] = [],
): PathKind | undefined {
  if (role === 'TESTS') return { role, name: 'tests', has: isTest };
  if (role === 'DOCS') return { role, name: 'documentation', has: (path) => PROSE.test(path) || FIGURE.test(path) };
  if (role !== 'INFRA') return undefined;
  const isInfra = matcherOf([...INFRA_PATHS, ...ciIncludes]);
  return { role, name: 'infrastructure files', has: (path) => isInfra(path) || isCiFile(path) };
}

export const wrongKind = (path: string, { name }: PathKind): string =>
  `${path} is another kind of file, and your role may change only ${name}.`;

/** `paths` are those of the step's own diff. */
export function checkRolePaths(paths: readonly string[], { role, name, has }: PathKind): GuardRecord {
  const record = { guard: 'role_paths', examined: { paths: paths.length } };
  const refuse = (message: string): GuardRecord => ({ ...record, refusal: { code: 'outside_role', message } });
  if (paths.length === 0) return refuse('There were no paths to hold against the role.');
  const others = paths.filter((path) => !has(path));
  return others.length > 0
    ? refuse(`The ${role} agent may change only ${name}, and it changed ${listPaths(others)}.`)
    : record;
}
