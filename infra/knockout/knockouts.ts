/* eslint-disable @typescript-eslint/no-explicit-any, @typescript-eslint/no-unsafe-argument, @typescript-eslint/no-unsafe-assignment, @typescript-eslint/no-unsafe-call, @typescript-eslint/no-unsafe-member-access, @typescript-eslint/no-unsafe-return, @typescript-eslint/require-await -- Wrappers run inside the build, which has no types. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesBelow } from '../bootstrap/checkout.js';

/** Either wraps a function of the build, or replaces a piece of its text. */
export interface Knockout {
  guard: string;
  /** The function's name, if it is not the guard's. */
  name?: string;
  /** Tells the function from others of its name. */
  firstParameter?: string;
  /** Copied into the build as source. */
  wrap?: (original: (...args: any[]) => any, ...args: any[]) => unknown;
  replace?: [pattern: string | RegExp, replacement: string | ((...match: string[]) => string)][];
}

declare function enter(decision: unknown, node: string): void;

const CHECK = /^export (?:async )?(?:function|const) (check\w+)/gm;

/** Still says what it examined, and refuses nothing. */
const passing: Knockout['wrap'] = (guard, ...args) => {
  const result = guard(...args);
  delete (result.record ?? result).refusal;
  return result;
};

/** Guards that are not a `check…` function of the pure projects. */
const OTHERS: Knockout[] = [
  { guard: 'edgeOf', wrap: (edgeOf, run, step) => edgeOf(run, step, 'passed') },
  // Goes on past a judge that gave no verdict. The build has `enter` beside `halt`.
  {
    guard: 'halt',
    firstParameter: 'decision',
    wrap: (_, decision, step) => enter(decision, step.node === 'gate' ? 'deliver' : 'gate'),
  },
  {
    guard: 'allowedModels',
    replace: [[/(?<=\|\| )config\.allowedModels\.includes\(model\)/g, 'true']],
  },
  {
    guard: 'API token',
    replace: [[/sameSecret\d*\(token\d*, this\.options\.token\)/g, 'true']],
  },
  { guard: 'digestOfBoth', wrap: (digestOfBoth, { cookie }) => digestOfBoth({ cookie, csrfToken: '' }) },
  { guard: 'role check', replace: [[/await this\.roles\.roleFor\((\w+), \w+\)/g, (_, caller) => `${caller}.role`]] },
  { guard: 'session sweep', replace: [['this.pending.add(this.grantors)', 'void 0']] },
  { guard: 'token creators', replace: [["coalesce((SELECT creators FROM parent), '{}')", "'{}'"]] },
  { guard: 'unseenText', wrap: () => undefined },
  { guard: 'checkOpened', wrap: passing },
  { guard: 'verdictOfAcceptance', wrap: () => 'approved' },
  { guard: 'pictureSecretTest', wrap: () => () => false },
  { guard: 'allowedAddress', wrap: (_, url) => url },
  { guard: 'broken app', replace: [[/"failed"(?=, commit: changeOf\d*\(job\.run\)\.commit, report \})/g, '"passed"']] },
  { guard: 'error pages', replace: [[/isShown: \w+\.boolean\(\)/g, (schema) => `${schema}.transform(() => true)`]] },
  { guard: 'app log', replace: [[/(?<=Its log:\s)\$\{failure\d*\.log\}/g, '']] },
  {
    guard: 'product fault',
    replace: [
      [
        /return stopped\d*\(await this\.reasonOf\(error\d*\.message, error\d*\.log\)\)/g,
        'return { outcome: "passed", commit: job.run.change.commit }',
      ],
    ],
  },
  { guard: 'browser deadline', replace: [['this.lose(hung)', 'hung']] },
  // Neither the runner's link nor the workspace ends the sandbox.
  {
    guard: 'browser processes',
    replace: [
      [/signal: this\.lost,(?=\s+attach)/g, ''],
      [/(?<=The browser is closed\."\);\s+)await this\.ended;/g, ''],
      [/(?<=function closing\d*\([^}]+\} finally \{\s+)await workspace\d*\.close\(\);/g, ''],
    ],
  },
  { guard: 'grantTools', wrap: (grant) => grant('IMPLEMENT') },
  { guard: 'checkSpelling', wrap: (_, path) => path.replace(/^\/workspace\/?/, '') },
  { guard: 'protectionTest', wrap: () => () => false },
  { guard: 'findCiIncludes', wrap: async () => [] },
  { guard: 'spellingsOf', firstParameter: 'glob', wrap: (_, glob) => [glob] },
  { guard: 'configuresRunner', wrap: () => false },
  { guard: 'scopeTest', wrap: () => () => true },
  { guard: 'commitEdits', wrap: (commit, state, request) => commit(state, { ...request, kept: new Set() }) },
  { guard: 'droppedFiles', wrap: () => [] },
  {
    guard: 'createClone',
    // Every branch stands at the change.
    wrap: (create, layer, { view, ...request }) =>
      create(layer, {
        ...request,
        view: { ...view, branches: view.branches.map(([name]: string[]) => [name, view.head]) },
      }),
  },
  { guard: 'testPathTest', wrap: () => () => true },
  { guard: 'isHidden', wrap: () => false },
  { guard: 'touchedPaths', wrap: (_, files) => files.map((file: any) => file.path) },
  { guard: 'strictShell', wrap: (_, entry) => ['sh', '-c', entry] },
  { guard: 'failureOf', firstParameter: 'findings', wrap: () => undefined },
  { guard: 'noTestPassed', wrap: () => false },
  { guard: 'findUnrunFiles', wrap: () => ({ unrun: [], unchecked: [] }) },
  { guard: 'runBaseTests', wrap: async (run, ...args) => ({ ...(await run(...args)), failure: undefined }) },
  { guard: 'listWeakenings', wrap: () => [] },
  { guard: 'proveTests', firstParameter: 'trial', wrap: async () => ({ proof: 'proved' }) },
  { guard: 'examineTests', wrap: async () => ({ proof: 'proved' }) },
  { guard: 'describeTests', wrap: () => undefined },
  { guard: 'checkAnswer', wrap: (_, schema, answer) => ({ kind: 'ok', answer }) },
  { guard: 'checkModel', wrap: () => undefined },
  { guard: 'fallbackModelIn', wrap: () => undefined },
  { guard: 'isOutOfCredit', wrap: () => false },
  { guard: 'isSubscriptionToken', wrap: () => false },
  { guard: 'affordableOutputTokens', wrap: (_, wanted) => wanted },
  { guard: 'largestAllowanceOf', wrap: () => 1e12 },
  { guard: 'overridesOf', wrap: () => undefined },
  { guard: 'idempotency key', replace: [[/if \(!requestKey\d*\)(?=\s+return work\d*\(\))/g, 'if (true)']] },
  { guard: 'removeHiddenText', wrap: (_, text) => ({ text, comments: 0, characters: 0 }) },
  { guard: 'markdownParts', wrap: (_, text) => ({ html: [{ start: 0, end: text.length }], unprinted: [] }) },
  { guard: 'renderPrompt', wrap: (render, ...args) => render(...args).replace(/-[0-9a-f]{24}>/g, '>') },
  { guard: 'extractGuidance', wrap: (_, text) => ({ text }) },
  { guard: 'knownSecrets', wrap: () => [] },
  { guard: 'replaceLines', wrap: (_, { written }) => ({ content: Buffer.from(written.join('\n')), added: [] }) },
  { guard: 'refuseNotes', replace: [[/refuseNotes\(written\d*, held\d* = ""\) \{/g, (start) => `${start} return;`]] },
  { guard: 'decodedPatch', wrap: async () => ({}) },
  { guard: 'describeUnseen', wrap: () => [] },
  { guard: 'removeSpans', wrap: (remove, text, spans) => remove(text, spans) },
  { guard: 'missedChecks', wrap: () => [] },
  {
    guard: 'watcher account',
    name: 'natsAccounts',
    wrap: (accounts, passwordOf, more) =>
      accounts(passwordOf, [...more, { user: 'watcher', password: JSON.parse(passwordOf('watcher')) }]).replace(
        'user: watcher,',
        'user: nobody,',
      ),
  },
  { guard: 'watcher consumers', replace: [['/^(_INBOX\\.\\S+)?$/', '/^/']] },
  // The check at start-up has to go too, or no stack would run on the owner's login.
  {
    guard: 'artifactRoleUrl',
    replace: [
      [/function artifactRoleUrl\((\w+), \w+\) \{/g, (start, url) => `${start} return Promise.resolve(${url});`],
      [/function checkStepRole\(\w+\) \{/g, (start) => `${start} return;`],
    ],
  },
  {
    guard: 'sandbox environment',
    name: 'launch',
    wrap: (launch, how, ...rest) => launch({ ...how, env: { ...process.env, ...how.env } }, ...rest),
  },
  {
    guard: 'sandbox files',
    name: 'hostView',
    // The services' HOME is the self-test's temporary folder.
    wrap: (view, mounts) => view([...mounts, { kind: 'read', from: process.env.HOME, at: process.env.HOME }], []),
  },
  {
    guard: 'sandbox mounts',
    name: 'readOnly',
    wrap: (readOnly, at) => ({
      ...readOnly(at),
      ...(at.startsWith(`${process.env.HOME}/mounted`) && { kind: 'write' }),
    }),
  },
  // The host's processes are only shown. Without its own process ids, a sandbox could signal them as it ends.
  { guard: 'sandbox processes', replace: [['"--proc", "/proc"', '"--ro-bind", "/proc", "/proc"']] },
  { guard: 'sandbox network', replace: [['"--unshare-net"', '"--unshare-ipc"']] },
  { guard: 'append-only trigger', replace: [['events ENABLE ALWAYS TRIGGER', 'events DISABLE TRIGGER']] },
  {
    guard: 'hooks off',
    replace: [['["core.hooksPath=/dev/null", "core.fsmonitor=false", "gc.auto=0"', '["gc.auto=0"']],
  },
];

/** Only a forge starts a repair, and `andon controls` has none. tests/forge tries this one. */
const BEYOND_CONTROLS = ['checkRepairBudget'];

/** The `check…` functions are read from the source, so a new one is taken out too, and needs a control. */
export function findKnockouts(root: string): Knockout[] {
  const sources = filesBelow(join(root, 'libs/guards/src'), 'libs/guards/src').filter(
    (file: string) => !/\.spec\./.test(file),
  );
  const checks = [...sources, 'libs/run/src/budgets.ts'].flatMap((file) =>
    [...readFileSync(join(root, file), 'utf8').matchAll(CHECK)].map(([, guard = '']) => ({ guard, wrap: passing })),
  );
  if (checks.length === 0) throw new Error('No guard was found in libs/guards.');
  return [...checks.filter(({ guard }) => !BEYOND_CONTROLS.includes(guard)), ...OTHERS];
}
