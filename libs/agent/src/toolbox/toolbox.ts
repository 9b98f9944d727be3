import { Secrets } from '@andon/secrets';
import type { ProductToolName, ToolName } from '@andon/workflow';
import pLimit from 'p-limit';
import { oneLine } from '../one-line';
import { Annotations } from './annotations';
import type { Tool, ToolContext } from './define';
import { describeCall } from './describe-call';
import { ToolFailure, ToolRefusal } from './failure';
import { history } from './history';
import { listFiles } from './list-files';
import { readFile } from './read-file';
import { runCommand } from './run-command';
import { runTests } from './run-tests';
import { search } from './search';
import type { ProductTool, Toolbox, ToolboxOptions, ToolCallRecord, ToolOutput, ToolResult } from './tool';
import { updateDependencies } from './update-dependencies';
import { deleteFile, editFile, writeFile } from './write-tools';

const TOOLS: Record<Exclude<ToolName, ProductToolName>, Tool> = {
  read_file: readFile,
  list_files: listFiles,
  search,
  history,
  write_file: writeFile,
  edit_file: editFile,
  delete_file: deleteFile,
  run_command: runCommand,
  run_tests: runTests,
  update_dependencies: updateDependencies,
};

function workspaceTools(context: ToolContext): ProductTool[] {
  return Object.entries(TOOLS).map(([name, tool]) => ({
    ...tool,
    name: name as ToolName,
    run: async (input, signal) => ({ content: await tool.run(input, { ...context, signal }) }),
  }));
}

/** The only way from an agent to its workspace, whatever the executor. A fault of the workspace rejects the call. */
export function createToolbox({ tools, productTools = [], ...options }: ToolboxOptions): Toolbox {
  const { annotations = new Annotations(new Secrets([])), checks = [] } = options;
  const context = { ...options, annotations, checks };
  const existing = [...workspaceTools(context), ...productTools];
  const held = [...new Set(tools)].flatMap((name) => existing.find((tool) => tool.name === name) ?? []);
  const calls: ToolCallRecord[] = [];
  const inTurn = pLimit(1);

  // A round trip through bytes replaces half a surrogate pair, which the model's service refuses.
  const resultOf = (text: string, isError: boolean): ToolResult => ({
    content: Buffer.from(annotations.clear(text)).toString(),
    isError,
  });

  async function attempt(name: string, input: unknown, signal: AbortSignal): Promise<ToolOutput> {
    const tool = held.find((candidate) => candidate.name === name);
    if (!tool) {
      const names = held.map((other) => other.name).join(', ');
      const instead = names ? `Your tools are: ${names}.` : 'You hold no tools.';
      throw new ToolRefusal(`You do not hold the tool ${oneLine(name, 60)}, and nobody can grant it. ${instead}`);
    }
    if (signal.aborted) throw new ToolFailure('The step has ended, so this call was not run.');
    return tool.run(input, signal);
  }

  async function perform(name: string, input: unknown, signal: AbortSignal): Promise<ToolResult> {
    const record = { tool: oneLine(name, 60), refused: false, detail: describeCall(input) };
    calls.push(record);
    try {
      const output = await attempt(name, input, signal);
      return { ...output, ...resultOf(output.content, false) };
    } catch (error) {
      if (!(error instanceof ToolFailure)) throw error;
      if (!(error instanceof ToolRefusal)) return resultOf(error.message, true);
      record.refused = true;
      record.detail = [record.detail, oneLine(error.message, 400)].filter(Boolean).join(': ');
      return resultOf(`Refused: ${error.message}`, true);
    }
  }

  return {
    calls,
    definitions: held.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
    call: (name, input, signal = context.signal) =>
      inTurn(perform, name, input, AbortSignal.any([context.signal, signal])),
  };
}
