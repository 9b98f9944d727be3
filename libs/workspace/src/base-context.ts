import type { Cache } from '@andon/cache';
import type { Revision } from '@andon/git';
import type { Sandbox } from '@andon/sandbox';
import type { Environment } from './workspace';

/** A base commit on this host, with the toolchains that its commands will see. */
export interface BaseContext {
  cache: Cache;
  environment: Environment;
  sandbox: Sandbox;
  overlay: boolean;
  base: Revision;
  checkout: string;
}
