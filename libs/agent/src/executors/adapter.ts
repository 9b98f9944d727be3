import type { ExecutorSettings } from '@andon/settings';
import type { Role } from '@andon/workflow';
import type { CallTracker } from '../call-tracker';
import type { Outcome } from '../executor';

/** One executor, as config.yaml and the environment describe it. */
export interface ExecutorSetup {
  name: string;
  /** Those under `executors.<name>`, over the adapter's defaults. */
  settings: ExecutorSettings;
  /** Holds its credentials and PATH. An adapter never reads the process's own environment. */
  env: NodeJS.ProcessEnv;
}

export interface Unavailable {
  ok: false;
  /** The cause and the remedy. */
  message: string;
  /** An API key would be enough. */
  lacksKey?: boolean;
}

/** `hint` becomes part of the message when `executor: auto` finds none that can run. */
export type Availability = { ok: true; using: 'login' | 'key' } | (Unavailable & { hint?: string });

/** Asks the model. It has to end soon after the tracker's signal aborts, and may do so by throwing. */
export type RunAgent = <T>(tracker: CallTracker<T>, setup: ExecutorSetup) => Promise<Outcome<T>>;

export type SettingsProblem = [key: string, message: string];

/** One way of running an agent. Every command loads this, so anything heavy belongs behind `load`. */
export interface ExecutorAdapter {
  /** What `executor:` calls it. Or else a test of the settings, for executors that the operator names. */
  name: string | ((settings: ExecutorSettings) => boolean);
  /** The keys that it takes under `executors.<name>`. */
  settings: readonly (keyof ExecutorSettings)[];
  defaults?: ExecutorSettings;
  checkSettings?: (name: string, settings: ExecutorSettings) => SettingsProblem[];
  /** The variables with its keys, which `andon credentials` can store. */
  credentials: readonly string[];
  /** All variables that it reads. A running stack is out of date once one of them changes. */
  variables?: RegExp;
  /** Another executor that reaches the same models with the same tools, and so can stand in for this one. */
  equivalent?: string;
  /** Why it cannot hold an agent of this role to these tools. */
  cannotEnforce?(setup: Omit<ExecutorSetup, 'env'>, role: Role, tools: readonly string[]): string | undefined;
  /** Free: it calls no model, so it cannot tell whether the credentials will be accepted. */
  check(setup: ExecutorSetup): Promise<Availability>;
  load(): Promise<{ run: RunAgent }>;
}

/** Trimmed, since a key read from a file often ends in a line break. */
export const apiKeyOf = (env: NodeJS.ProcessEnv, name: string): string | undefined => env[name]?.trim() || undefined;
