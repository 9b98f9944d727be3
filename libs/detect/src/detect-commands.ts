import { detectGo } from './go';
import { detectMaven } from './maven';
import { detectNode } from './node';
import { detectPython } from './python';
import { Manifests, type Repository } from './repository';
import { detectRust } from './rust';

export interface Detected {
  languages: string[];
  setup: string[];
  /** Empty when nothing was found that could fail. */
  verify: string[];
}

const DETECTORS = [detectNode, detectPython, detectGo, detectRust, detectMaven];

/** The commands of every ecosystem that has a manifest at the root of the repository. */
export async function detectCommands(repository: Repository): Promise<Detected> {
  const manifests = new Manifests(repository);
  const results = await Promise.all(DETECTORS.map(async (detect) => detect(manifests)));
  const candidates = results.filter((result) => result !== undefined);
  const found = candidates.filter(({ undeclared }) => !undeclared || candidates.length === 1);

  // A manifest that only brings a formatter or builds the docs is not worth the risk of a failed setup. Where nothing
  // is verified, the user will name the verify commands, and those need their dependencies.
  const verified = found.filter(({ verify }) => verify.length > 0);
  return {
    languages: found.map(({ language }) => language),
    setup: (verified.length > 0 ? verified : found).flatMap(({ setup }) => setup),
    verify: verified.flatMap(({ verify }) => verify),
  };
}
