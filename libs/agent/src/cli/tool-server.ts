import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import type { ToolDefinition, ToolResult } from '../toolbox/tool';

export const SERVER_NAME = 'andon';
export const TOOL_PREFIX = `mcp__${SERVER_NAME}__`;

export interface ToolServer {
  url: string;
  secret: string;
  close(): Promise<void>;
}

/** Serves tools over MCP on loopback, to whoever has this server's secret. */
export async function serveTools(
  definitions: readonly ToolDefinition[],
  useTool: (name: string, input: unknown) => Promise<ToolResult>,
): Promise<ToolServer> {
  const secret = randomBytes(32).toString('hex');
  const expected = Buffer.from(`Bearer ${secret}`);

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const given = Buffer.from(request.headers.authorization ?? '');
    if (given.length !== expected.length || !timingSafeEqual(given, expected))
      return void response.writeHead(401).end();
    if (request.method !== 'POST') return void response.writeHead(405).end();

    // The low-level server leaves unknown tools and bad input to the toolbox, which records them.
    const mcp = new Server({ name: SERVER_NAME, version: '1' }, { capabilities: { tools: {} } });
    mcp.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [...definitions] }));
    mcp.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
      const { content, isError, images = [] } = await useTool(params.name, params.arguments);
      const pictures = images.map(({ mediaType, base64 }) => ({ type: 'image', mimeType: mediaType, data: base64 }));
      return { content: [{ type: 'text', text: content }, ...pictures], isError };
    });
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    response.on('close', () => void mcp.close());
    await mcp.connect(transport);
    await transport.handleRequest(request, response);
  }

  const server = createServer((request, response) => void serve(request, response).catch(() => response.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`,
    secret,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
