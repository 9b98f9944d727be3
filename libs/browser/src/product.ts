import type { ProductTool } from '@andon/agent';
import type { Command, CommandResult } from '@andon/sandbox';

/** Runs a command in the sandbox, at the commit whose product is wanted. */
export type Exec = (command: Command) => Promise<CommandResult>;

export interface Picture {
  kind: 'screenshot' | 'recording';
  label: string;
  content: Buffer;
}

/** What code saw of an agent's use of the product, whatever the agent says of it. */
export interface ProductUse<Visit> {
  /** Pages that the agent was shown, or runs of the driver that worked. */
  opened: number;
  pictures: Picture[];
  /** How many more were taken, and may show a secret. */
  withheld: number;
  /** What to do on another commit for pictures with the same labels. */
  visits: Visit[];
  /** The app's log, if the app ended while it was in use. */
  crashLog?: string;
}

/** A running product, and an agent's means to use it. */
export interface Product<Visit> {
  /** Tells the agent what it has before it. */
  briefing: string;
  tools: ProductTool[];
  /** Set when the app runs and its front page is an error. Other pages may still work. */
  flaw?: AppFailure;
  /** Aborts, with a `ProductFault`, when the product can no longer be used. */
  lost: AbortSignal;
  finish(): Promise<ProductUse<Visit>>;
  replay(visits: readonly Visit[]): Promise<void>;
  /** No process of the product or its browser is left once this resolves. */
  close(): Promise<void>;
}

/** The browser or the driver failed, which says nothing about the change. The message is Andon's own. */
export class ProductFault extends Error {
  constructor(
    message: string,
    readonly log = '',
  ) {
    super(message);
  }
}

/** The app did not come to answer, or answers with an error. */
export class AppFailure extends Error {
  constructor(
    message: string,
    readonly log: string,
  ) {
    super(message);
  }
}
