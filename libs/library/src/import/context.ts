import type { Library } from '../library';
import type { Draft } from './draft';

export interface Context {
  draft: Draft;
  /** The library's name. */
  name: string;
  isWarp: boolean;
  /** What is installed, without any earlier version of this library. */
  others: Library;
  /** Each agent's name in the folder, and the one that it is installed under. */
  agentNames: Map<string, string>;
}
