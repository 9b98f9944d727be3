import type { InstrumenterContext } from '@stryker-mutator/api/core';
import { declareClassPlugin, PluginKind } from '@stryker-mutator/api/plugin';
import { DryRunStatus, MutantRunStatus, TestStatus } from '@stryker-mutator/api/test-runner';
import type * as stryker from '@stryker-mutator/api/test-runner';
import { relative } from 'node:path';
import { LIBRARIES } from './scope';
import { bundleSpecs, type Test } from './specs';

/** What Stryker's instrumented code reads and writes. */
const shared = ((globalThis as { __stryker__?: InstrumenterContext }).__stryker__ ??= {});

async function failureOf(test: Test): Promise<string | undefined> {
  try {
    await test.run();
    return undefined;
  } catch (error) {
    return String(error);
  }
}

/** Runs jest's specs in one long-lived process. Stryker's stock runners load every package again for each mutant. */
class BundleRunner implements stryker.TestRunner {
  private load!: () => Test[];
  private unmutated?: Test[];

  capabilities(): stryker.TestRunnerCapabilities {
    return { reloadEnvironment: true };
  }

  async init(): Promise<void> {
    this.load = await bundleSpecs(LIBRARIES);
  }

  async dryRun(): Promise<stryker.DryRunResult> {
    const tests: stryker.TestResult[] = [];
    for (const test of this.load()) {
      shared.currentTestId = test.id;
      const started = performance.now();
      const failureMessage = await failureOf(test);
      const ran = { id: test.id, name: test.name, timeSpentMs: performance.now() - started };
      tests.push(
        failureMessage ? { ...ran, status: TestStatus.Failed, failureMessage } : { ...ran, status: TestStatus.Success },
      );
    }
    shared.currentTestId = undefined;
    return { status: DryRunStatus.Complete, tests, mutantCoverage: shared.mutantCoverage };
  }

  async mutantRun(options: stryker.MutantRunOptions): Promise<stryker.MutantRunResult> {
    const { activeMutant, mutantActivation, testFilter, hitLimit, sandboxFileName } = options;
    // Past the hit limit a mutant throws, so an endless loop ends by a count and not by the clock.
    Object.assign(shared, { hitLimit, hitCount: 0 });
    const atLoad = mutantActivation === 'static';
    shared.activeMutant = atLoad ? activeMutant.id : undefined;
    let loaded;
    try {
      loaded = atLoad ? this.load() : (this.unmutated ??= this.load());
    } catch (error) {
      if (atLoad) return { status: MutantRunStatus.Killed, failureMessage: String(error), killedBy: [], nrOfTests: 0 };
      throw error;
    }
    shared.activeMutant = activeMutant.id;

    const ownSpec = relative('.', sandboxFileName).replace(/\.ts$/, '.spec.ts');
    const wanted = testFilter && new Set(testFilter);
    const tests = loaded
      .filter((test) => wanted?.has(test.id) ?? true)
      .sort((first, second) => Number(second.file === ownSpec) - Number(first.file === ownSpec));
    for (const [index, test] of tests.entries()) {
      const failureMessage = await failureOf(test);
      if (failureMessage)
        return { status: MutantRunStatus.Killed, failureMessage, killedBy: [test.id], nrOfTests: index + 1 };
    }
    return { status: MutantRunStatus.Survived, nrOfTests: tests.length };
  }
}

/** @public Stryker loads this. */
export const strykerPlugins = [declareClassPlugin(PluginKind.TestRunner, 'bundle', BundleRunner)];
