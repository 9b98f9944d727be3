import type { ToolName } from '@andon/workflow';
import { jsonSchemaOf } from '../answer';
import { oneLine } from '../one-line';
import type { Tool } from './define';
import { describeCall } from './describe-call';
import { ToolFailure, ToolRefusal } from './failure';
import { history } from './history';
import { listFiles } from './list-files';
import { readFile } from './read-file';
import { runCommand } from './run-command';
import { search } from './search';
import type { Toolbox, ToolboxOptions, ToolCallRecord, ToolResult } from './tool';
import { updateDependencies } from './update-dependencies';
import { deleteFile, editFile, writeFile } from './write-tools';

const TOOLS: Record<ToolName, Tool> = {
  read_file: readFile,
  list_files: listFiles,
  search,
  history,
  write_file: writeFile,
  edit_file: editFile,
  delete_file: deleteFile,
  run_command: runCommand,
  update_dependencies: updateDependencies,
};

/** The only way from an agent to its workspace, whatever the executor. A fault of the workspace rejects the call. */
export function createToolbox({ tools, ...context }: ToolboxOptions): Toolbox {
  const held = [...new Set(tools)];
  const calls: ToolCallRecord[] = [];
  let queue: Promise<unknown> = Promise.resolve();

  async function attempt(name: string, input: unknown, signal: AbortSignal): Promise<string> {
    const tool = held.find((candidate) => candidate === name);
    if (!tool) {
      const instead = held.length > 0 ? `Your tools are: ${held.join(', ')}.` : 'You hold no tools.';
      throw new ToolRefusal(`You do not hold the tool ${oneLine(name, 60)}, and nobody can grant it. ${instead}`);
    }
    if (signal.aborted) throw new ToolFailure('The step has ended, so this call was not run.');
    return TOOLS[tool].run(input, { ...context, signal });
  }

  async function perform(name: string, input: unknown, signal: AbortSignal): Promise<ToolResult> {
    const record = { tool: oneLine(name, 60), refused: false, detail: describeCall(input) };
    calls.push(record);
    try {
      return resultOf(await attempt(name, input, signal), false);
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
    definitions: held.map((name) => ({
      name,
      description: TOOLS[name].description,
      inputSchema: { ...jsonSchemaOf(TOOLS[name].input), type: 'object' },
    })),
    call(name, input, signal) {
      const result = queue.then(() =>
        perform(name, input, AbortSignal.any([context.signal, signal ?? context.signal])),
      );
      queue = result.catch(() => undefined);
      return result;
    },
  };
}

// A round trip through bytes replaces half a surrogate pair, which the model's service refuses.
const resultOf = (text: string, isError: boolean): ToolResult => ({ content: Buffer.from(text).toString(), isError });
