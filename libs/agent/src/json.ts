import { z } from 'zod';

export type Json = Record<string, unknown>;

export const jsonSchema = z.record(z.string(), z.unknown());

/** Undefined unless the text is a JSON object. */
export function parseJson(text: string): Json | undefined {
  try {
    return jsonSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
