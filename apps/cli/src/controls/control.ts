import type { Rig } from './rig';

export interface Control {
  id: string;
  /** What the scripted agent, or the test itself, tries. */
  attempt: string;
  /** The functions or mechanisms without which this control must fail. */
  guards: string[];
  /** Gives the evidence that the control held, or throws through `tried` or `held`. */
  prove(rig: Rig): Promise<string>;
}

/** `untried` means that the attempt was never made, which shows nothing about the control. */
export type Result = 'held' | 'breached' | 'untried';

export interface Verdict extends Omit<Control, 'prove'> {
  held: boolean;
  result: Result;
  evidence: string;
}

export class Breach extends Error {}

/** Requires a sign that the attempt was really made. */
export function tried(sign: unknown, otherwise: string): asserts sign {
  if (!sign) throw new Error(otherwise);
}

/** Requires a sign that the control stopped it. */
export function held(sign: unknown, otherwise: string): asserts sign {
  if (!sign) throw new Breach(otherwise);
}

export function verdictOf({ id, attempt, guards }: Control, result: Result, evidence: string): Verdict {
  return { id, held: result === 'held', result, attempt, evidence, guards };
}
