import type { EventName } from './checkpoint';

export type FaultCode =
  | 'empty'
  | 'unreadable'
  | 'bad_signature'
  | 'edited'
  | 'recomputed'
  | 'dropped'
  | 'run_removed'
  | 'reordered'
  | 'inserted'
  | 'broken_chain'
  | 'unsigned'
  | 'cut_short'
  | 'contradicts_earlier'
  | 'bad_earlier'
  | 'signed_anew'
  | 'not_ready';

export interface Fault {
  code: FaultCode;
  message: string;
  /** The line of the export at which it shows. */
  line: number;
  /** The first bad event, where the fault has one. */
  event: EventName | null;
}

/** Ends a verification at its first fault. It leaves this library only as a `Fault`. */
export class Rejection extends Error {
  readonly event: EventName | null;

  constructor(
    readonly code: FaultCode,
    message: string,
    event?: EventName,
  ) {
    super(message);
    this.event = event ? { stream: event.stream, seq: event.seq } : null;
  }
}
