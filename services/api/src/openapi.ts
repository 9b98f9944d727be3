import { version } from '@andon/home';
import {
  answerRequestSchema,
  errorViewSchema,
  eventPageSchema,
  knownBasesSchema,
  retryRequestSchema,
  runSummarySchema,
  runViewSchema,
  startRequestSchema,
  statusViewSchema,
} from '@andon/protocol';
import { hashSchema } from '@andon/run';
import { z, type ZodObject, type ZodType } from 'zod';
import { eventsQuerySchema, listQuerySchema, runQuerySchema } from './queries';

type Content = ZodType | 'bytes';

interface Route {
  summary: string;
  open?: true;
  query?: ZodObject;
  body?: Content;
  created?: true;
  reply: Content;
}

const ROUTES: Record<string, { get?: Route; post?: Route }> = {
  '/api/health': {
    get: { summary: 'Whether the API reaches its database', open: true, reply: z.object({ ok: z.literal(true) }) },
  },
  '/api/openapi.json': { get: { summary: 'This document', open: true, reply: z.looseObject({}) } },
  '/api/status': { get: { summary: 'Live services and active runs', reply: statusViewSchema } },
  '/api/runs': {
    get: { summary: 'List runs, newest first', query: listQuerySchema, reply: z.array(runSummarySchema) },
    post: {
      summary: 'Start a run from an uploaded base',
      body: startRequestSchema,
      created: true,
      reply: runViewSchema,
    },
  },
  '/api/runs/{id}': { get: { summary: 'One run', query: runQuerySchema, reply: runViewSchema } },
  '/api/runs/{id}/answer': {
    post: { summary: "Answer a stopped run's question", body: answerRequestSchema, reply: runViewSchema },
  },
  '/api/runs/{id}/retry': {
    post: { summary: 'Reread the settings and continue', body: retryRequestSchema, reply: runViewSchema },
  },
  '/api/runs/{id}/cancel': { post: { summary: 'Cancel a run', reply: runViewSchema } },
  '/api/events': {
    get: { summary: 'A page of the log, in the order of commit', query: eventsQuerySchema, reply: eventPageSchema },
  },
  '/api/artifacts': {
    post: { summary: 'Store content', body: 'bytes', created: true, reply: z.object({ hash: hashSchema }) },
  },
  '/api/artifacts/{hash}': { get: { summary: 'Read content', reply: 'bytes' } },
  '/api/repositories/{key}/bases': {
    get: { summary: 'Base commits that are already stored', reply: knownBasesSchema },
  },
};

const contentOf = (content: Content, io: 'input' | 'output'): object =>
  content === 'bytes'
    ? { 'application/octet-stream': {} }
    : { 'application/json': { schema: z.toJSONSchema(content, { io }) } };

function operationOf(path: string, { summary, open, query, body, created, reply }: Route): object {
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
    security: open ? [] : [{ token: [] }],
    parameters: [...inPath, ...inQuery],
    requestBody: body && { content: contentOf(body, 'input') },
    responses: {
      [created ? 201 : 200]: { description: 'Done', content: contentOf(reply, 'output') },
      default: { description: 'The cause and the remedy', content: contentOf(errorViewSchema, 'output') },
    },
  };
}

export function openApiDocument(): object {
  const paths = Object.entries(ROUTES).map(([path, routes]): [string, object] => [
    path,
    Object.fromEntries(Object.entries(routes).map(([method, route]) => [method, operationOf(path, route)])),
  ]);
  return {
    openapi: '3.1.0',
    info: { title: 'Andon', version },
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
    paths: Object.fromEntries(paths),
  };
}
