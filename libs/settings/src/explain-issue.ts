import type { z } from 'zod';
import { allows, expectedAt, type JsonSchema, type Path } from './schema-lookup';
import { quote } from './problem';
import { suggest } from './suggestion';

export interface Explanation {
  path: Path;
  message: string;
}

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a mapping of "key: value" lines',
};

/** A schema's complaint in the words of someone who edits the file. */
export function explainIssue(issue: z.core.$ZodIssue, root: unknown, schema: JsonSchema): Explanation[] {
  const places = expectedAt(schema, issue.path);
  const value = issue.path.reduce((parent, key) => (parent as Record<PropertyKey, unknown> | undefined)?.[key], root);
  if (issue.code !== 'unrecognized_keys')
    return [{ path: issue.path, message: `${nameOf(issue.path)} ${complaint(issue, value, places)}` }];

  const known = fitting(places, value).flatMap((place) => Object.keys(place.properties ?? {}));
  const where = issue.path.length > 0 ? ` in ${nameOf(issue.path)}` : '';
  return issue.keys.map((key) => ({
    path: [...issue.path, key],
    message: `Unknown key ${quote(key)}${where}. ${suggest(key, known)}`,
  }));
}

function complaint(issue: z.core.$ZodIssue, value: unknown, places: JsonSchema[]): string {
  const choices = places.flatMap((place) => place.enum ?? (place.const === undefined ? [] : [place.const])).map(String);
  if (value === undefined) return `is missing. ${choices.length > 0 ? suggest('', choices) : 'Add it.'}`;
  if (value === null) return 'has no value. Give it one, or remove it.';
  switch (issue.code) {
    case 'invalid_value':
      if (issue.values.length === 1)
        return `must be ${String(issue.values[0])}. ${places[0]?.description ?? ''}`.trim();
      return `cannot be ${shown(value)}. ${suggest(textOf(value), issue.values.map(String))}`;
    case 'invalid_union':
    case 'invalid_type':
      return choices.length > 0
        ? `cannot be ${shown(value)}. ${suggest(textOf(value), choices)}`
        : wrongType(value, places);
    case 'too_small':
      if (issue.origin === 'string' || issue.origin === 'array') return 'must not be empty.';
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}, not ${shown(value)}.`;
    case 'too_big':
      return `must be at most ${issue.maximum}${issue.origin === 'array' ? ' entries long' : `, not ${shown(value)}`}.`;
    case 'invalid_key':
      return `${issue.issues[0]?.message}.`;
    default:
      return `${issue.message}, not ${shown(value)}.`;
  }
}

function wrongType(value: unknown, places: JsonSchema[]): string {
  const type = Object.keys(KINDS).find((kind) => allows(places, kind)) ?? 'string';
  const cause = `must be ${KINDS[type]}, not ${shown(value)}.`;
  if (type === 'string') return `${cause} Put text that contains ": " or starts with { or [ in quotes.`;
  if (type === 'array') return `${cause} Write [first, second], or each entry on its own line after "- ".`;
  if (type === 'object') return `${cause} Check the indentation, and the space after each colon.`;
  return typeof value === 'string' && type !== 'boolean'
    ? `${cause} Write digits alone, with no quotes, unit or thousands separator.`
    : cause;
}

/** The alternatives whose constant fields, such as a node's kind, agree with the value. */
function fitting(places: JsonSchema[], value: unknown): JsonSchema[] {
  const agrees = ([key, field]: [string, JsonSchema | boolean]): boolean =>
    typeof field === 'boolean' || field.const === undefined || field.const === (value as Record<string, unknown>)[key];
  const agreeing = places.filter((place) => Object.entries(place.properties ?? {}).every(agrees));
  return agreeing.length > 0 ? agreeing : places;
}

function nameOf(path: Path): string {
  const parts = path.map((key) => {
    if (typeof key === 'number') return `[${key}]`;
    return `.${/^[\w-]{1,60}$/.test(String(key)) ? String(key) : quote(String(key))}`;
  });
  return parts.join('').replace(/^\./, '') || 'The top level';
}

const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

function shown(value: unknown): string {
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  return Array.isArray(value) ? 'a list' : 'a mapping';
}
