// `npm run test:knockout [GUARD…]`: takes each guard out of a copy of the build, and requires that `andon controls`
// notices. The product itself has no switch for that.
import { execa } from 'execa';
import { join } from 'node:path';
import { checkout } from '../bootstrap/checkout.js';
import { withScratch } from '../fleet/harness';
import { applyKnockout, copyBuild } from './copy';
import { findKnockouts, type Knockout } from './knockouts';

const COPIES_AT_ONCE = 2;

type Control = { id: string; guards: string[]; held: boolean; result: string; evidence: string };

/** Runs `andon controls` in a copy, with an empty home. */
function controlsIn(args: string[], knockout?: Knockout): Promise<{ controls: Control[]; exitCode?: number }> {
  return withScratch(async ({ folder }) => {
    copyBuild(checkout, folder);
    if (knockout) applyKnockout(folder, knockout);
    const { stdout, stderr, exitCode } = await execa(
      process.execPath,
      [join(folder, 'bin/andon.js'), 'controls', '--json', ...args],
      { env: { ANDON_HOME: join(folder, 'home') }, reject: false },
    );
    const { controls } = JSON.parse(stdout || '{}') as { controls?: Control[] };
    if (!controls) throw new Error(`andon controls ended with ${exitCode}: ${stderr}`);
    return { controls, exitCode };
  });
}

/** A control that could not be tried shows a broken copy, and not a missing guard. */
async function requireNoticed(knockout: Knockout, ids: string[]): Promise<void> {
  if (ids.length === 0) throw new Error('No control names this guard.');
  const { controls, exitCode } = await controlsIn(['--only', ...ids], knockout);
  const other = controls.find(({ result }) => result !== 'breached');
  if (other) throw new Error(`${other.id} is ${other.result}: ${other.evidence}`);
  if (exitCode !== 1) throw new Error(`andon controls ended with ${exitCode}.`);
}

const all = findKnockouts(checkout);
const { controls } = await controlsIn(['--list']);
const wanted = process.argv.slice(2);
const unknown = [...wanted, ...controls.flatMap(({ guards }) => guards)].filter(
  (name) => !all.some(({ guard }) => guard === name),
);
if (unknown.length > 0) throw new Error(`There is no knockout for ${unknown.join(', ')}.`);

const chosen = all.filter(({ guard }) => wanted.length === 0 || wanted.includes(guard));
const idsOf = ({ guard }: Knockout): string[] =>
  controls.filter(({ guards }) => guards.includes(guard)).map(({ id }) => id);
const needed = [...new Set(chosen.flatMap(idsOf))];
const intact = needed.length > 0 ? (await controlsIn(['--only', ...needed])).controls : [];
const failing = intact.find(({ held }) => !held);
if (failing) throw new Error(`${failing.id} fails with every guard in place: ${failing.evidence}`);
console.log(`With every guard in place, ${intact.length} controls hold.`);

const waiting = [...chosen];
let noticed = 0;
async function work(): Promise<void> {
  for (let knockout = waiting.shift(); knockout; knockout = waiting.shift()) {
    const ids = idsOf(knockout);
    try {
      await requireNoticed(knockout, ids);
      noticed++;
      console.log(`noticed  ${knockout.guard.padEnd(24)}${ids.join(', ')}`);
    } catch (error) {
      console.log(`FAILED   ${knockout.guard.padEnd(24)}${(error as Error).message}`);
    }
  }
}
await Promise.all(Array.from({ length: COPIES_AT_ONCE }, work));

const without = controls.filter(({ guards }) => guards.length === 0).map(({ id }) => id);
console.log(`${noticed} of ${chosen.length} knockouts were noticed. Controls without one: ${without.join(', ')}.`);
process.exitCode = noticed === chosen.length ? 0 : 1;
