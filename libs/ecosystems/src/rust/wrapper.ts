import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { type Wrapper, withoutOptions } from '../reports/wrapper';
import { BuildErrors } from './build-errors';
import { CargoTestOutput } from './cargo-test';
import { byFiltersAlone, type Selection, selectionsFor } from './narrow';
import { NextestOutput } from './nextest';
import { cargoWorkspace } from './targets';

/** Cargo's own options, and then the command. */
const COMMAND = /^(?:(?:(?:--color|--config|-Z)\0[^\0]*|[+-][^\0]*)\0)*?(?:t|test|(nextest)\0(?:r|run))(?=\0|$)/;
/** No tests run, or a program reads the output. */
const UNTOUCHED = /^(--no-run|--list|-h|--help|--message-format|--logfile|--format=(json|junit)|json|junit)(=|$)/;
const EVERY_TARGET = /^--(tests|all-targets)$/;
const SOME_TARGETS = /^--(lib|doc|bins?|test|examples?|bench|benches)(=|$)/;
/** A narrowed run asks for a target by name, which the command's packages or features may not have. */
const NO_SUCH_TARGET = /^error: (no (\w+ target named|library targets found)|target .* requires the features)/;

/** `cargo test` and `cargo nextest run`. Nothing that is added here has a part in what cargo builds. */
export const wrapCargo: Wrapper = async (call) => {
  const [start, nextest] = COMMAND.exec(call.args.join('\0')) ?? [];
  if (!start || call.args.some((arg) => UNTOUCHED.test(arg))) return undefined;
  const workspace = cargoWorkspace(call);
  const separator = call.args.includes('--') ? call.args.indexOf('--') : call.args.length;
  // Quiet output names no tests.
  const [cargoArgs = [], testArgs = []] = [call.args.slice(0, separator), call.args.slice(separator + 1)].map((args) =>
    withoutOptions(args, /-q|--quiet|--no-fail-fast|--fail-fast|--n?ff/, /--format|--max-fail/),
  );

  async function run({ targets, filters }: Selection): Promise<{ exitCode: number; isPartial: boolean }> {
    const binaryArgs = [...testArgs, ...filters];
    const output = nextest ? new NextestOutput(call, workspace) : new CargoTestOutput(call, workspace, binaryArgs);
    const errors = new BuildErrors();
    const chosen = targets.length > 0 ? [...withoutOptions(cargoArgs, EVERY_TARGET), ...targets] : cargoArgs;
    const args = nextest
      ? forNextest(chosen, targets.length + filters.length > 0)
      : [...chosen, '--message-format=json-render-diagnostics'];
    const exitCode = await call.run([...args, '--no-fail-fast', '--', ...binaryArgs], (colored) => {
      const line = colored.includes('\u001B') ? stripVTControlCharacters(colored) : colored;
      if (!output.add(line)) return;
      if (!output.hasStarted) errors.add(line);
      call.print(colored);
    });
    output.end();
    if (output.hasStarted || exitCode === 0) return { exitCode, isPartial: output.hasStarted && output.isPartial };
    if (targets.length > 0 && NO_SUCH_TARGET.test(errors.text)) return { exitCode: 0, isPartial: false };
    for (const broken of errors.broken(posix.relative(call.files.root, workspace.root))) call.record(broken);
    return { exitCode, isPartial: true };
  }

  const hasDocTests = !nextest && !cargoArgs.some((arg) => EVERY_TARGET.test(arg));
  const narrowed = testArgs.includes('--exact') ? undefined : selectionsFor(call, workspace.targets);
  const selections = cargoArgs.some((arg) => SOME_TARGETS.test(arg))
    ? narrowed && byFiltersAlone(narrowed)
    : narrowed?.filter(({ targets }) => hasDocTests || !targets.includes('--doc'));
  call.record({ event: 'start', runner: nextest ? 'nextest' : 'cargo' });
  const outcomes = [];
  for (const selection of selections ?? [{ targets: [], filters: [] }]) {
    outcomes.push(await run(selection));
  }
  call.record({ event: 'end', isPartial: outcomes.some(({ isPartial }) => isPartial) });
  return outcomes.find(({ exitCode }) => exitCode !== 0)?.exitCode ?? 0;
};

const forNextest = (args: readonly string[], isNarrowed: boolean): string[] => [
  ...withoutOptions(args, /--no-?capture/, /--(status-level|success-output|failure-output)/),
  // To nextest, a test that a filter leaves out is skipped.
  ...[`--status-level=${isNarrowed ? 'pass' : 'skip'}`, '--success-output=immediate', '--failure-output=immediate'],
  ...(isNarrowed && !args.some((arg) => arg.startsWith('--no-tests')) ? ['--no-tests=pass'] : []),
];
