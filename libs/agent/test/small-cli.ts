import { temporaryFolder, writeFiles } from '@andon/testing';
import { join } from 'node:path';

/** A coding CLI in a few lines. `plan` is a module's body, with `ask`, `mcp`, `fs` and `args` in scope. */
const smallCli = (plan) => `#!${process.execPath}
const fs = require('node:fs');
const args = process.argv.slice(2);
const ask = (url, body, headers) =>
  new Promise((resolve) =>
    require('node:http')
      .request(url, { method: 'POST', headers: { 'content-type': 'application/json', ...headers } }, (reply) =>
        resolve(require('node:stream/consumers').text(reply)))
      .end(JSON.stringify(body)));
const mcp = (url, method, params) =>
  ask(url, { jsonrpc: '2.0', id: 1, method, params }, { accept: 'application/json, text/event-stream' });
(async () => { ${plan} })();
`;

/** The plan of a whole agent, which takes the toolbox's URL, the model and the effort as arguments. */
export const AGENT_LOOP = `
  const [url, model, effort] = args;
  const eventsOf = (text) => [...text.matchAll(/^data: (.*)/gm)].map(([, data]) => JSON.parse(data));
  const call = async (method, params) => eventsOf(await mcp(url, method, params))[0].result;
  const tools = (await call('tools/list')).tools.map(({ name, inputSchema }) => ({ name, input_schema: inputSchema }));
  const messages = [{ role: 'user', content: fs.readFileSync(0, 'utf8') }];
  for (;;) {
    const request = { model, tools, messages, stream: true, output_config: { effort } };
    const events = eventsOf(await ask(process.env.ANTHROPIC_BASE_URL + '/v1/messages', request));
    const use = events.find((event) => event.content_block?.type === 'tool_use')?.content_block;
    if (!use) return;
    use.input = JSON.parse(events.map((event) => event.delta?.partial_json ?? '').join(''));
    const { content, isError } = await call('tools/call', { name: use.name, arguments: use.input });
    const result = { type: 'tool_result', tool_use_id: use.id, content, is_error: isError };
    messages.push({ role: 'assistant', content: [use] }, { role: 'user', content: [result] });
  }`;

export function installCli(name, plan) {
  const folder = temporaryFolder();
  writeFiles(folder, { [name]: smallCli(plan) });
  return join(folder, name);
}
