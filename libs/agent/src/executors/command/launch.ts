import { SANDBOX_HOME, WORKSPACE, type Command, type Mount } from '@andon/sandbox';
import { realpath, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { jsonSchemaOf } from '../../answer';
import type { AgentCall } from '../../executor';
import type { CommandDefinition } from './definition';

export const SOCKET_NAME = 'gateway.sock';
const FOLDER = '/sandbox/gateway';
const PORT = 31281;
/** Linux takes 128 kB in one argument. */
const MAX_PROMPT_ARGUMENT_BYTES = 100_000;

// Runs in the sandbox and decides nothing: it leads a port of the private loopback to the gateway, and starts the CLI.
const LAUNCHER = `
const { dirname } = require('node:path');
const fs = require('node:fs');
const net = require('node:net');
const { argv, env, files } = require('./launch.json');
for (const [path, text] of files) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, text);
}
net.createServer({ noDelay: true }, (client) => {
  const gateway = net.connect('${FOLDER}/${SOCKET_NAME}');
  client.on('error', () => gateway.destroy());
  gateway.on('error', () => client.destroy());
  client.pipe(gateway).pipe(client);
}).listen(${PORT}, '127.0.0.1', () => {
  require('node:child_process')
    .spawn(argv[0], argv.slice(1), { stdio: 'inherit', env: { ...process.env, ...env } })
    .on('error', (error) => { console.error(error.message); process.exit(127); })
    .on('exit', (code) => process.exit(code ?? 137));
});
`;

function promptOf<T>({ system, prompt, answerSchema }: AgentCall<T>, { tools }: CommandDefinition): string {
  const reach =
    tools === 'mcp'
      ? 'The repository is reachable only through the tools of the MCP server "andon". Your own working folder is empty.'
      : 'Use your own tools in place of those that are named above.';
  const schema = JSON.stringify(jsonSchemaOf(answerSchema));
  const ending = `End your last message with one JSON object, starting on a line of its own, that fits this schema:\n${schema}`;
  // A prompt that starts with a slash or a dash would be taken for a command or an option.
  return ['Your instructions:', system, reach, 'Your task:', prompt, ending].join('\n\n');
}

/** A program from npm needs the packages beside it. */
const installationOf = (program: string): string => /^.*?\/node_modules(?=\/)/.exec(program)?.[0] ?? program;

export async function prepareLaunch<T>(
  call: AgentCall<T>,
  definition: CommandDefinition,
  { program: found, folder }: { program: string; folder: string },
): Promise<Pick<Command, 'argv' | 'stdin'> & { mounts: Mount[] }> {
  const { command, api, keyEnv, env = {}, files = {}, mounts = [] } = definition;
  const program = await realpath(found);
  const prompt = promptOf(call, definition);
  const promptFile = `${FOLDER}/prompt.md`;
  const fitsArgument = Buffer.byteLength(prompt) <= MAX_PROMPT_ARGUMENT_BYTES && !prompt.includes('\0');
  const apiUrl = `http://127.0.0.1:${PORT}${api === 'openai' ? '/v1' : ''}`;
  const values = new Map(
    Object.entries({
      ...{ model: call.model, effort: call.effort ?? 'medium', cwd: WORKSPACE, promptFile, apiUrl },
      prompt: fitsArgument ? prompt : `Read all of ${promptFile}, and do as it says.`,
      mcpUrl: `http://127.0.0.1:${PORT}/mcp`,
    }),
  );
  const fill = (text: string): string =>
    text.replace(/\{(\w+)\}/g, (written, name: string) => values.get(name) ?? written);

  const launch = {
    argv: [program, ...command.slice(1).map(fill)],
    env: {
      ...{ [`${api.toUpperCase()}_BASE_URL`]: apiUrl, [keyEnv]: 'the-gateway-adds-the-key' },
      ...Object.fromEntries(Object.entries(env).map(([name, value]) => [name, fill(value)])),
    },
    files: Object.entries(files).map(([path, text]) => [join(SANDBOX_HOME, path), fill(text)]),
  };
  await writeFile(join(folder, 'prompt.md'), prompt);
  await writeFile(join(folder, 'launch.json'), JSON.stringify(launch));
  await writeFile(join(folder, 'launcher.cjs'), LAUNCHER);
  const takesStdin = !command.some((argument) => /\{prompt(File)?\}/.test(argument));
  return {
    argv: [process.execPath, `${FOLDER}/launcher.cjs`],
    stdin: takesStdin ? prompt : undefined,
    mounts: [
      ...[...mounts, installationOf(program)].map((path): Mount => ({ kind: 'read', from: path, at: path })),
      { kind: 'read', from: folder, at: FOLDER },
    ],
  };
}
