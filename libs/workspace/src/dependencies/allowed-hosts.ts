import { posix } from 'node:path';
import { Bench, type BenchRequest } from '../bench';
import { FIND_TOOLS } from './find-tools';

const QUERY_TIMEOUT_MS = 60_000;

// Each asks for one small, well-known package. Maven needs none, as its setup always downloads plugins.
const QUERIES: [manifest: RegExp, query: string][] = [
  [/^(package\.json|package-lock\.json|npm-shrinkwrap\.json|pnpm-.*\.yaml|yarn\.lock)$/, 'npm view ms name'],
  [/^(package\.json|yarn\.lock)$/, '[ -e yarn.lock ] && { yarn npm info ms --fields name || yarn info ms name; }'],
  [
    /^(pyproject\.toml|setup\.(py|cfg)|.*\.txt|(uv|poetry)\.lock)$/,
    'python3 -m pip download --no-deps --no-cache-dir --dest /tmp six',
  ],
  [/^go\.(mod|sum)$/, 'cd /tmp && GOMODCACHE=/tmp/modules go mod download rsc.io/quote@latest'],
  [/^Cargo\.(toml|lock)$/, 'cd /tmp && cargo new --quiet query && cd query && cargo add cfg-if && cargo fetch'],
];

/**
 * The hosts that a change's dependencies may come from: those that the base's setup used, and those to which the
 * package managers are set. A base without dependencies uses none, so the managers are asked, on the base's own files.
 */
export async function allowedHosts(
  request: Pick<BenchRequest, 'ground' | 'prepared' | 'signal'>,
  manifests: readonly string[],
): Promise<string[]> {
  const { ground, prepared } = request;
  const queries = QUERIES.filter(([manifest]) => manifests.some((path) => manifest.test(posix.basename(path))));
  const argv = ['sh', '-c', [FIND_TOOLS, ...queries.map(([, query]) => `(${query}) &`), 'wait'].join('\n')];
  const bench = await Bench.create({ ...request, head: ground.base, hide: undefined });
  try {
    return await ground.sandbox.withNetwork({ tree: 'base' }, async (network) => {
      // Only where they went matters. One that fails has still shown that.
      await bench.exec({ argv, timeoutMs: QUERY_TIMEOUT_MS }, {}, network);
      return [...(prepared?.hostsUsed ?? []), ...network.hostsUsed];
    });
  } finally {
    await bench.remove();
  }
}
