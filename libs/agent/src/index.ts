export type { AgentCall, AgentResult, Fault } from './executor';
export { createExecutor } from './executors/create';
export { Annotations } from './toolbox/annotations';
export { defineProductTool, MAX_RESULT_BYTES } from './toolbox/define';
export { ToolFailure, ToolRefusal } from './toolbox/failure';
export type { ProductTool, Toolbox, ToolboxOptions, ToolImage } from './toolbox/tool';
export { createToolbox } from './toolbox/toolbox';
