import { Ajv } from 'ajv';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

// GitHub's own description of its REST API, which judges both sides of every exchange with the stand-in.

const file = createRequire(import.meta.url).resolve('@octokit/openapi/generated/api.github.com.json');
// Ajv refuses OpenAPI's `nullable` without a `type`, so it is spelt out.
const document = JSON.parse(readFileSync(file, 'utf8'), (key, value) => {
  if (key === 'example' || key === 'examples') return undefined;
  if (value?.nullable !== true) return value;
  const { nullable: _nullable, ...rest } = value;
  return { anyOf: [{ type: 'null' }, rest] };
});

const resolve = (node) =>
  node?.$ref
    ? resolve(
        node.$ref
          .split('/')
          .slice(1)
          .reduce((at, key) => at[key], document),
      )
    : node;

const options = {
  strict: false,
  validateFormats: false,
  validateSchema: false,
  inlineRefs: false,
  code: { optimize: false },
};
const [exact, coercing] = [new Ajv(options), new Ajv({ ...options, coerceTypes: true })];
for (const ajv of [exact, coercing]) {
  for (const [name, schema] of Object.entries(document.components.schemas))
    ajv.addSchema(linked(schema), `schema:${name}`);
}

function linked(schema) {
  return JSON.parse(JSON.stringify(schema).replaceAll('#/components/schemas/', 'schema:'));
}

const validators = new Map();
function problemsOf(ajv, schema, value, what) {
  if (!validators.has(schema)) validators.set(schema, ajv.compile(linked(schema)));
  const validate = validators.get(schema);
  return validate(value) ? [] : [`${what}: ${ajv.errorsText(validate.errors)}`];
}

function operationOf(route: string) {
  const [method, path] = route.split(' ');
  const operation = document.paths[path]?.[method.toLowerCase()];
  if (!operation) throw new Error(`GitHub has no ${route}.`);
  return operation;
}

export function requestProblems(route: string, parameters: Record<string, string>, body: object | undefined): string[] {
  const operation = operationOf(route);
  const declared = (operation.parameters ?? []).map(resolve);
  const inUrl = Object.entries(parameters).flatMap(([name, value]) => {
    const schema = declared.find((parameter) => parameter.name === name)?.schema;
    return schema ? problemsOf(coercing, schema, value, `${route} ${name}`) : [`${route} has no parameter ${name}`];
  });
  const schema = resolve(operation.requestBody?.content['application/json'].schema);
  if (!schema) return body ? [...inUrl, `${route} takes no body`] : inUrl;
  const unknown = Object.keys(body ?? {}).filter((name) => !(name in schema.properties));
  return [
    ...inUrl,
    ...unknown.map((name) => `${route} has no field ${name}`),
    ...problemsOf(exact, schema, body ?? {}, route),
  ];
}

/** Adds the required fields that the stand-in does not care about, with the emptiest value that each allows. */
function completed(reference, value) {
  const schema = resolve(reference);
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) {
    if (value === null || value === undefined) return value === null ? null : completed(choices[0], value);
    const keepsAll = (choice) => Object.keys(Object(value)).every((name) => name in Object(completed(choice, value)));
    const present = choices.filter(({ type }) => type !== 'null');
    return completed((present.length > 1 && present.find(keepsAll)) || present.at(-1), value);
  }
  if (schema.allOf) return Object.assign({}, ...schema.allOf.map((part) => completed(part, value)));
  if (schema.type === 'array') return (value ?? []).map((item) => completed(schema.items, item));
  if (schema.type !== 'object' && !schema.properties)
    return value ?? schema.enum?.[0] ?? { string: '', integer: 0, number: 0, boolean: false }[schema.type] ?? null;
  const names = new Set([...(schema.required ?? []), ...Object.keys(value ?? {})]);
  // A field that GitHub does not send is dropped, so Andon cannot come to rely on it.
  const known = [...names].filter((name) => schema.properties?.[name]);
  return Object.fromEntries(known.map((name) => [name, completed(schema.properties[name], value?.[name])]));
}

export function replyOf(route: string, status: number, value: unknown): { body: unknown; problems: string[] } {
  const response = resolve(operationOf(route).responses[status]);
  if (!response) return { body: value, problems: [`${route} never answers ${status}`] };
  const schema = response.content?.['application/json']?.schema;
  if (!schema) return { body: undefined, problems: [] };
  const body = completed(schema, value);
  return { body, problems: problemsOf(exact, schema, body, `the reply to ${route}`) };
}
