import { shellWord } from '../formats/shell';
import { hookRequest, readJournals } from './journal';
import type { Runner, RunnerContext, RunnerRequest } from './runner';
import { KEPT_OPTIONS } from './wrapper';

/** `request` gets `sh` text that starts the ecosystem's wrapper, and wants the tool and its arguments after it. */
export function wrapperRunner(
  ecosystem: string,
  names: Runner['names'],
  request: (start: string, context: RunnerContext) => RunnerRequest,
): Runner {
  return {
    names,
    narrows: true,
    ask(context) {
      const words = [context.node, `${context.hooks}/${ecosystem}/main.cjs`, `${context.folder}/request.json`];
      const start = `${KEPT_OPTIONS}=$NODE_OPTIONS NODE_OPTIONS= exec ${words.map(shellWord).join(' ')}`;
      return { ...request(start, context), files: { 'request.json': hookRequest(context, names) } };
    },
    read: readJournals,
  };
}

/**
 * Ends a shim for a command that may start the tool again, as `go run` and `cargo xtask` do. A version manager that
 * looks for the tool on the PATH would pass the same call back for ever.
 */
export const PASS_ON = `[ "$ANDON_CALL" = "$*" ] || PATH=$shim:$PATH
ANDON_CALL="$*" exec "$real" "$@"`;
