import type { HistoryQuery } from '@andon/git';
import type { Command, CommandResult } from '@andon/sandbox';
import type { CommandEntry } from '@andon/settings';
import type { ToolName } from '@andon/workflow';
import type { DependencyRequest, DependencyUpdate, Workspace } from '@andon/workspace';
import type { Annotations } from './annotations';

export interface ToolWorkspace extends Pick<Workspace, 'hold'> {
  exec(command: Command): Promise<CommandResult>;
  history(query: HistoryQuery): Promise<string>;
  /** Marks a file as part of the change, even where git would ignore it. */
  keep(path: string): void;
  updateDependencies(request: DependencyRequest): Promise<DependencyUpdate>;
}

/** A tool that acts on a running product, and so exists only while a step has one. */
export interface ProductTool extends ToolDefinition {
  /** Throws a `ToolFailure` for whatever the model can fix. */
  run(input: unknown, signal: AbortSignal): Promise<ToolOutput>;
}

export interface ToolboxOptions {
  workspace: ToolWorkspace;
  /** What the agent may hold. Of a product's tools it gets those that are also in `productTools`. */
  tools: readonly ToolName[];
  productTools?: readonly ProductTool[];
  /** The project's verify commands. */
  checks?: readonly CommandEntry[];
  /** The reason why this path, from the root of the repository and with links resolved, may not be written. */
  refuseWrite: (path: string) => string | undefined;
  hidden: (path: string) => boolean;
  /** Holds the secrets to clear from results. Without it, only API tokens are. */
  annotations?: Annotations;
  signal: AbortSignal;
}

export interface ToolDefinition {
  name: ToolName;
  description: string;
  inputSchema: { type: 'object'; [keyword: string]: unknown };
}

export interface ToolImage {
  mediaType: 'image/png' | 'image/jpeg';
  base64: string;
}

export interface ToolResult {
  content: string;
  isError: boolean;
  /** Shown to the model after the text. An error has none. */
  images?: ToolImage[];
}

export type ToolOutput = Omit<ToolResult, 'isError'>;

export interface ToolCallRecord {
  tool: string;
  /** True when a right was denied, and false for an ordinary error such as a missing file. */
  refused: boolean;
  /** What the call was about, and for a refusal its reason. */
  detail: string;
}

export interface Toolbox {
  definitions: readonly ToolDefinition[];
  /** Calls run one at a time. `signal` ends this call, as the toolbox's own signal ends all. */
  call(name: string, input: unknown, signal?: AbortSignal): Promise<ToolResult>;
  calls: ToolCallRecord[];
}
