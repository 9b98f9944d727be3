import { declareClassPlugin, PluginKind } from '@stryker-mutator/api/plugin';
import { DryRunStatus, MutantRunStatus, TestStatus } from '@stryker-mutator/api/test-runner';
import { relative } from 'node:path';
import { LIBRARIES } from './scope';
import { bundleSpecs } from './specs';

/** What Stryker's instrumented code reads and writes. */
const shared = (globalThis.__stryker__ ??= {});

async function failureOf(test) {
  try {
    await test.run();
    return undefined;
  } catch (error) {
    return String(error);
  }
}

/** Runs jest's specs in one long-lived process. Stryker's stock runners load every package again for each mutant. */
class BundleRunner {
  capabilities() {
    return { reloadEnvironment: true };
  }

  async init() {
    this.load = await bundleSpecs(LIBRARIES);
  }

  async dryRun() {
    const tests = [];
    for (const test of this.load()) {
      shared.currentTestId = test.id;
      const started = performance.now();
      const failureMessage = await failureOf(test);
      const status = failureMessage ? TestStatus.Failed : TestStatus.Success;
      tests.push({ id: test.id, name: test.name, status, failureMessage, timeSpentMs: performance.now() - started });
    }
    shared.currentTestId = undefined;
    return { status: DryRunStatus.Complete, tests, mutantCoverage: shared.mutantCoverage };
  }

  async mutantRun({ activeMutant, mutantActivation, testFilter, hitLimit, sandboxFileName }) {
    const killed = (failureMessage, killedBy, nrOfTests) => ({
      status: MutantRunStatus.Killed,
      failureMessage,
      killedBy,
      nrOfTests,
    });
    // Past the hit limit a mutant throws, so an endless loop ends by a count and not by the clock.
    Object.assign(shared, { hitLimit, hitCount: 0 });
    const atLoad = mutantActivation === 'static';
    shared.activeMutant = atLoad ? activeMutant.id : undefined;
    let loaded;
    try {
      loaded = atLoad ? this.load() : (this.unmutated ??= this.load());
    } catch (error) {
      if (atLoad) return killed(String(error), [], 0);
      throw error;
    }
    shared.activeMutant = activeMutant.id;

    const ownSpec = relative('.', sandboxFileName).replace(/\.ts$/, '.spec.ts');
    const wanted = testFilter && new Set(testFilter);
    const tests = loaded
      .filter((test) => wanted?.has(test.id) ?? true)
      .sort((first, second) => Number(second.file === ownSpec) - Number(first.file === ownSpec));
    for (const [index, test] of tests.entries()) {
      const failure = await failureOf(test);
      if (failure) return killed(failure, [test.id], index + 1);
    }
    return { status: MutantRunStatus.Survived, nrOfTests: tests.length };
  }
}

export const strykerPlugins = [declareClassPlugin(PluginKind.TestRunner, 'bundle', BundleRunner)];
