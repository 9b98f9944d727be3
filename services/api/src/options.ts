import type { ServiceOptions } from '@andon/bus';

export interface ApiOptions extends ServiceOptions {
  /** 0 takes any free port. */
  port: number;
  host: string;
  /** The installation's token. Whoever holds it is the local admin. */
  token: string;
}
