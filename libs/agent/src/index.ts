export type * from './executor';
export type {
  Toolbox,
  ToolboxOptions,
  ToolCallRecord,
  ToolDefinition,
  ToolResult,
  ToolWorkspace,
} from './toolbox/tool';
