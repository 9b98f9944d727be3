import { anyName, collect } from '@andon/ecosystems';
import { WorkingCopy, type WorkingCopyRequest } from '../working-copy';

const QUERY_TIMEOUT_MS = 60_000;

/** Finds a tool that setup put in a folder of its own. */
export const FIND_TOOLS = [
  'for folder in ~/.[!.]*/bin ~/*/bin; do PATH="$PATH:$folder"; done',
  ...collect(({ setup }) => setup?.findTools),
].join('\n');

/**
 * The hosts that a change's dependencies may come from: those that the base's setup used, and those to which the
 * package managers are set. A base without dependencies uses none, so the managers are asked, on the base's own files.
 */
export async function allowedHosts(
  request: Pick<WorkingCopyRequest, 'context' | 'prepared' | 'signal'>,
  manifests: readonly string[],
): Promise<string[]> {
  const { context, prepared } = request;
  const queries = collect(({ setup }) => setup?.probes).filter(([name]) =>
    manifests.some((path) => anyName([name]).test(path)),
  );
  const argv = ['sh', '-c', [FIND_TOOLS, ...queries.map(([, query]) => `(${query}) &`), 'wait'].join('\n')];
  const copy = await WorkingCopy.create({ ...request, head: context.base, hide: undefined });
  try {
    return await context.sandbox.withNetwork({ tree: 'base' }, async (network) => {
      // Only where they went matters. One that fails has still shown that.
      await copy.exec({ argv, timeoutMs: QUERY_TIMEOUT_MS }, {}, network);
      return [...(prepared?.hostsUsed ?? []), ...network.hostsUsed];
    });
  } finally {
    await copy.remove();
  }
}
