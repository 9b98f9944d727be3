/** Whether `path` is inside `folder`. Both are from the same place, which is itself `.`. */
export const isBelow = (folder: string, path: string): boolean =>
  folder === '.' ? path !== '.' : path.startsWith(`${folder}/`);

/** The paths inside a folder, from that folder. */
export function below(folder: string, paths: readonly string[]): string[] {
  const start = folder === '.' ? 0 : folder.length + 1;
  return paths.filter((path) => isBelow(folder, path)).map((path) => path.slice(start));
}

const MAX_DEPTH = 4;

const anyOf = (names: string[]): RegExp => new RegExp(`(^|/)(${names.join('|')})(/|$)`, 'i');

const SAMPLES = anyOf([
  '([^/]*[-_])?(examples?|samples?|demos?|fixtures?|playgrounds?|e2e|bench(es|marks?)?)',
  '(example|sample|demo)s?[-_][^/]*|__\\w+__|test[-_]?data|docs?|documentation|website',
  'node_modules|bower_components|site-packages|_?vendor(ed)?|third[-_]?party|3rdparty',
]);

/** Where a manifest serves the project's own upkeep, unless a workspace lists it as a package. */
const SUPPORT = anyOf([
  '[._][^/]+|([^/]*[-_])?(tests?|testing)|spec|fuzz|templates?|tools|scripts|hack|ci',
  'extern(al)?|deps|dist|build|target|venv',
]);

/** Examples, fixtures, documentation and other people's code. */
export const isSample = (folder: string): boolean => SAMPLES.test(folder);

/** Of the folders below the root. */
export const mayHoldProject = (folder: string): boolean =>
  folder !== '.' && folder.split('/').length <= MAX_DEPTH && !isSample(folder) && !SUPPORT.test(folder);

/** Manifests there are samples, and may be broken on purpose. */
export const isSampleData = (path: string): boolean => /(^|\/)(_*fixtures?_*|testdata|node_modules)\//.test(path);
