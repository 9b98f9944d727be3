import type { ForgeRepository } from '@andon/run';
import { z, type ZodType } from 'zod';
import type { Forge } from './forge';
import type { Delivery } from './signature';

/** A variable that people may set, or store with `andon credentials set`. */
export interface Credential {
  name: string;
  purpose: string;
  form: 'token' | 'id' | 'pem';
}

/** An issue's text as it stood when someone labelled it, commented on it or edited it. Only a webhook tells this. */
export interface IssueSnapshot {
  login: string;
  /** Of an edit, only the part that was edited. */
  seen: { title?: string; body?: string };
  labels: string[];
  /** Set for a new comment. */
  comment?: string;
  isEdit: boolean;
}

/** Where to look. Deliveries come late, twice and out of order, so the facts are always read from the API. */
export interface ForgeEvent {
  repository: string;
  /** Of an issue or a pull request. A check's event has its commit instead. */
  number?: number;
  commit?: string;
  /** Unset for what an issue's own author does, which vouches for nothing. */
  snapshot?: IssueSnapshot;
  /** The body of an issue that has just been opened. */
  openedWith?: string;
}

/** All that Andon knows about one kind of forge. Every command loads it, so `connect` imports the client lazily. */
export interface ForgeAdapter<Settings = unknown> {
  /** Its key in config.yaml and in a repository's entry, and the end of its webhook's path. */
  name: string;
  title: string;
  /** Of its top-level key in config.yaml. */
  settings: ZodType<Settings>;
  repositoryName: z.ZodString;
  credentials: Credential[];
  /** Undefined when config.yaml names no server. */
  apiUrlOf(settings: Settings): string | undefined;
  /** Undefined unless the URL is of an issue on the server that has this API. */
  issueAt(apiUrl: string, url: URL): { name: string; number: number } | undefined;
  webhook: {
    secret: Omit<Credential, 'form'>;
    isSigned(secret: string, delivery: Delivery): boolean;
    /** Undefined for a delivery that concerns no issue, pull request or check. */
    read(payload: unknown): ForgeEvent | undefined;
  };
  connect(repository: ForgeRepository, env: NodeJS.ProcessEnv): Promise<Forge>;
}

export const withoutLogin = z.refine<string>(
  (url) => !/^https?:\/\/[^/]*@/i.test(url),
  'must not hold a login. Tokens come from the environment',
);

export const baseUrlSchema = z
  .url({ protocol: /^https?$/ })
  .check(withoutLogin)
  .overwrite((url) => url.replace(/\/+$/, ''));
