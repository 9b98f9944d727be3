import { messageOf } from '@andon/home';

export class Breach extends Error {}

/** Requires a sign that the attempt was really made. */
export function tried(sign: unknown, otherwise: string): asserts sign {
  if (!sign) throw new Error(otherwise);
}

/** Requires a sign that the control stopped it. */
export function held(sign: unknown, otherwise: string): asserts sign {
  if (!sign) throw new Breach(otherwise);
}

/** Requires that the request fails, and for this cause. */
export async function refused(request: Promise<unknown>, cause: RegExp, otherwise: string): Promise<string> {
  const message = await request.then(() => Promise.reject(new Breach(otherwise)), messageOf);
  tried(cause.test(message), message);
  return message;
}
