import { createRequire } from 'node:module';
import type { BrowserContext, BrowserType, Page } from 'playwright-core';

// Playwright MCP ships inside playwright-core without types. These are the parts that Andon uses of the pinned release.

export interface McpResult {
  content: { text?: string; data?: string }[];
  isError?: boolean;
}

export interface McpBackend {
  initialize(client: { cwd: string }): Promise<void>;
  callTool(name: string, input: object): Promise<McpResult>;
}

export interface McpTool {
  schema: { name: string; description: string; inputSchema: unknown };
}

interface Core {
  tools: {
    BrowserBackend: new (config: object, context: BrowserContext, tools: McpTool[]) => McpBackend;
    filteredTools(config: object): McpTool[];
    Tab: { forPage(page: Page): { isCurrentTab(): boolean; modalStates(): unknown[] } | undefined };
  };
}

interface Bundled {
  mime: { getType(path: string): string | null };
  z: { toJSONSchema(schema: unknown, options: object): { $schema?: string; properties: Record<string, unknown> } };
}

const load = createRequire(import.meta.url);

export const { chromium } = load('playwright-core') as { chromium: BrowserType };
export const { tools: mcp } = load('playwright-core/lib/coreBundle') as Core;
export const { mime, z } = load('playwright-core/lib/utilsBundle') as Bundled;
