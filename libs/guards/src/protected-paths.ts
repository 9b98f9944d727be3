import { matcherOf, type GuardRecord, type PathTest } from '@andon/run';
import { CI_PATHS, isJenkinsfile } from './ci-paths';
import { listPaths } from './list-paths';

/** Files that control Andon, CI, code ownership or git itself. */
export const ALWAYS_PROTECTED = [
  'andon.yaml',
  '.andon/**',
  '**/CODEOWNERS',
  '**/.gitattributes',
  '.gitmodules',
  ...CI_PATHS,
];

const ENV_FILE = /(^|\/)\.env(rc|[.-][^/]*)?$/i;
const ENV_TEMPLATE = /[.-](example|sample|template|dist)$/i;

/** `.env` files hold secrets, so no tool shows them. Their templates do not. */
export const isHidden = (path: string): boolean => ENV_FILE.test(path) && !ENV_TEMPLATE.test(path);

export interface Protection {
  protectedPaths: readonly string[];
  allowProtected: readonly string[];
}

export function protectionTest({ protectedPaths, allowProtected }: Protection): PathTest {
  // On the file systems of macOS and Windows, `.GitHub` is `.github`.
  const covered = matcherOf([...ALWAYS_PROTECTED, ...protectedPaths], { anyCase: true });
  const exempt = matcherOf(allowProtected);
  return (path) => isHidden(path) || ((covered(path) || isJenkinsfile(path)) && !exempt(path));
}

/** `paths` holds both ends of every rename, or the files of a plan. */
export function checkProtectedPaths(
  paths: readonly string[],
  protection: Protection,
  of: 'change' | 'plan' = 'change',
): GuardRecord {
  const record = { guard: 'protected_path', examined: { paths: paths.length } };
  if (paths.length === 0) {
    return { ...record, refusal: { code: 'empty_diff', message: 'There were no paths to check for protection.' } };
  }
  const touched = paths.filter(protectionTest(protection));
  if (touched.length === 0) return record;
  const message =
    `The ${of} touches protected paths: ${listPaths(touched)}. ` +
    'If that is wanted, `andon retry` takes `--allow-protected GLOB`.';
  return { ...record, refusal: { code: 'protected_path', message } };
}
