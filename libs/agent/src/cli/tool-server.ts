import { type LocalServer, matchesSecret, serveLocally } from '@andon/egress/local-server';
import { randomBytes } from 'node:crypto';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import type { ToolDefinition, ToolResult } from '../toolbox/tool';

export const SERVER_NAME = 'andon';
export const TOOL_PREFIX = `mcp__${SERVER_NAME}__`;

export type ToolServer = LocalServer & { secret: string };

/** Serves tools over MCP on loopback, to whoever has this server's secret. */
export async function serveTools(
  definitions: readonly ToolDefinition[],
  useTool: (name: string, input: unknown) => Promise<ToolResult>,
): Promise<ToolServer> {
  const secret = randomBytes(32).toString('hex');
  const server = await serveLocally(async (request, response) => {
    if (!matchesSecret(request.headers.authorization, `Bearer ${secret}`)) return void response.writeHead(401).end();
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
  });
  return { ...server, url: `${server.url}/mcp`, secret };
}
