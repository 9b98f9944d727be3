import type { z } from 'zod';

export type Path = readonly PropertyKey[];
export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** What a JSON Schema allows at a path: one entry for each alternative, and none for a place it does not know. */
export function expectedAt(schema: JsonSchema, path: Path): JsonSchema[] {
  return path.reduce(
    (places, key) => places.flatMap((place) => alternatives(childOf(place, key))),
    alternatives(schema),
  );
}

export function allows(places: JsonSchema[], type: string): boolean {
  return places.some((place) => [place.type].flat().some((allowed) => allowed === type));
}

function childOf(place: JsonSchema, key: PropertyKey): unknown {
  if (typeof key === 'number') return place.items;
  const name = String(key);
  return Object.hasOwn(place.properties ?? {}, name) ? place.properties?.[name] : place.additionalProperties;
}

function alternatives(schema: unknown): JsonSchema[] {
  if (typeof schema !== 'object' || schema === null) return [];
  const place = schema as JsonSchema;
  return (place.anyOf ?? place.oneOf)?.flatMap(alternatives) ?? [place];
}
