export {
  agentHeaderSchema,
  bodyOf,
  bodyProblems,
  effortSchema,
  harnessSchema,
  misspeltTier,
  modelNamed,
  parseFrontMatter,
  type AgentDefinition,
  type Effort,
  type MarkdownFile,
} from './agent';
export {
  acceptanceAnswerSchema,
  diagnosisAnswerSchema,
  gateAnswerSchema,
  planAnswerSchema,
  repairPlanAnswerSchema,
  reviewAnswerSchema,
  triageAnswerSchema,
  writerAnswerSchema,
  type Finding,
  type PlanAnswer,
  type RepairPlanAnswer,
  type TriageAnswer,
  type WriterAnswer,
} from './answers';
export { edgesOf, type EdgeName } from './edges';
export {
  graphSchema,
  NEEDS_HUMAN,
  nodeSchema,
  BASE_CHECKS,
  PREPARE,
  type AgentNode,
  type Graph,
  type RetryNode,
  type WorkflowNode,
} from './graph';
export { parseAgent } from './parse-agent';
export { locateWorkflow, parseWorkflow, violationsOf } from './parse-workflow';
export {
  BROWSER_TOOLS,
  DRIVER_TOOLS,
  grantTools,
  isReviewer,
  isWriter,
  PRODUCT_TOOLS,
  READ_TOOLS,
  REVIEWER_ROLES,
  roleSchema,
  toolNameSchema,
  toolsOfRole,
  WRITE_TOOLS,
  WRITER_ROLES,
  type ProductToolName,
  type Role,
  type ToolName,
} from './roles';
export { fillTokens, withoutForeignTokens } from './tokens';
