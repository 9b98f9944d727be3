import { version } from '@andon/home';
import { accessRoleSchema, errorViewSchema, IDEMPOTENCY_HEADER } from '@andon/protocol';
import { RequestMethod, type Provider, type Type } from '@nestjs/common';
import { HTTP_CODE_METADATA, METHOD_METADATA, PATH_METADATA, ROUTE_ARGS_METADATA } from '@nestjs/common/constants.js';
import { RouteParamtypes } from '@nestjs/common/enums/route-paramtypes.enum.js';
import { DiscoveryService } from '@nestjs/core';
import { posix } from 'node:path';
import { z, type ZodType } from 'zod';
import { ROUTE, type Content, type RouteSpec, type Tier } from './route';

export const OPENAPI = Symbol('openapi');

export interface OpenApiDocument {
  paths: Record<string, Record<string, { 'x-andon-tier': Tier }>>;
  [section: string]: unknown;
}
type Operation = OpenApiDocument['paths'][string][string] & Record<string, unknown>;

/** An Express path as the document writes it. */
export const templateOf = (path: string): string => posix.resolve('/', path).replace(/:(\w+)/g, '{$1}');

const contentOf = (content: Content, io: 'input' | 'output'): object =>
  content === 'bytes'
    ? { 'application/octet-stream': {} }
    : { 'application/json': { schema: z.toJSONSchema(content, { io }) } };

const KEY_PARAMETER = {
  name: IDEMPOTENCY_HEADER,
  in: 'header',
  description: 'However often a request is sent with the same key, it takes effect once.',
  schema: { type: 'string' },
};

type Described = Omit<RouteSpec, 'query' | 'body'> & { query?: ZodType; body?: Content };

function operationOf(
  path: string,
  { summary, tier, query, body, repeatable, reply }: Described,
  status: number,
): Operation {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }));
  const inQuery = Object.entries(query ? (z.toJSONSchema(query).properties ?? {}) : {}).map(([name, schema]) => ({
    name,
    in: 'query',
    schema,
  }));
  return {
    summary,
    'x-andon-tier': tier,
    security: tier === 'open' ? [] : [{ token: [] }],
    parameters: [...inPath, ...inQuery, ...(repeatable ? [KEY_PARAMETER] : [])],
    requestBody: body && { content: contentOf(body, 'input') },
    responses: {
      ...(reply === 'redirect'
        ? { 302: { description: 'Sends the browser on' } }
        : { [status]: { description: 'Done', content: contentOf(reply, 'output') } }),
      default: { description: 'The cause and the remedy', content: contentOf(errorViewSchema, 'output') },
    },
  };
}

const read = <T>(key: string, target: object): T | undefined => Reflect.getMetadata(key, target) as T | undefined;

/** The schemas that the validation pipe holds a handler's query and body to. */
function inputsOf(controller: Type, handler: string): Pick<Described, 'query' | 'body'> {
  const parameters = (Reflect.getMetadata(ROUTE_ARGS_METADATA, controller, handler) ?? {}) as Record<
    string,
    { schema?: ZodType }
  >;
  const schemaOf = (type: RouteParamtypes): ZodType | undefined =>
    Object.entries(parameters).find(([key]) => key.startsWith(`${type}:`))?.[1].schema;
  return { query: schemaOf(RouteParamtypes.QUERY), body: schemaOf(RouteParamtypes.BODY) };
}

/** Throws when a handler does not declare its route, so that none is served without a tier. */
function openApiDocument(discovery: DiscoveryService): OpenApiDocument {
  const paths: OpenApiDocument['paths'] = {};
  for (const controller of discovery.getControllers().map(({ metatype }) => metatype as Type)) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(controller.prototype))) {
      const handler = value as (() => unknown) | undefined;
      const method = handler && read<RequestMethod>(METHOD_METADATA, handler);
      if (!handler || method === undefined) continue;
      const spec = read<RouteSpec>(ROUTE, handler);
      if (!spec || (spec.tier !== 'open' && !accessRoleSchema.safeParse(spec.tier).success))
        throw new Error(`${controller.name}.${name} declares no tier. Give it a @Route.`);
      const parts = [controller, handler].map((target) => read<string>(PATH_METADATA, target) ?? '');
      const path = templateOf(posix.join(...parts));
      const status = read<number>(HTTP_CODE_METADATA, handler) ?? (method === RequestMethod.POST ? 201 : 200);
      (paths[path] ??= {})[RequestMethod[method].toLowerCase()] = operationOf(
        path,
        { ...inputsOf(controller, name), ...spec },
        status,
      );
    }
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Andon', version },
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
    paths,
  };
}

export const provideOpenApi: Provider = { provide: OPENAPI, inject: [DiscoveryService], useFactory: openApiDocument };
