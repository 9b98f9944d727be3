import { hookRequest, readJournals } from '../reports/journal';
import type { Runner } from '../reports/runner';

const names: Runner['names'] = ['node-test', 'jest', 'vitest', 'mocha'];

/** Every Node process loads the hook, which finds out whether it is in a test runner. */
export const runner: Runner = {
  names,
  narrows: true,
  ask(context) {
    const option = `--require=${context.hooks}/node/main.cjs`;
    const preload = `case $NODE_OPTIONS in *${option}*) ;; *) export NODE_OPTIONS="${option}\${NODE_OPTIONS:+ $NODE_OPTIONS}" ;; esac`;
    // Node 22 preloads nothing in the process that looks for the test files, so it may be the only one that starts.
    const started = `printf '{"event":"start","runner":"node-test"}\\n{"event":"end"}\\n' >'${context.output}/started'`;
    // The words after a script are its own. One that follows an option may be that option's value.
    const findTest = `last=; for word; do case $word in --test) ${started} ;; -*) ;; *) [ "$last" != "\${last#-}" ] || break ;; esac; last=$word; done`;
    return {
      files: { 'request.json': hookRequest(context, names) },
      // Turborepo would hide the request from its tasks. It and Nx would replay a task, and run no test.
      shell: `${preload}\nexport TURBO_ENV_MODE=loose TURBO_FORCE=true NX_SKIP_NX_CACHE=true`,
      // Scripts often set NODE_OPTIONS anew.
      shims: {
        node: [preload, findTest, 'exec "$real" "$@"'].join('\n'),
      },
    };
  },
  read: readJournals,
};
