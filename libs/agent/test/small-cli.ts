/** A coding CLI in a few lines. `plan` is a module's body, with `ask`, `mcp`, `fs` and `args` in scope. */
export const smallCli = (plan) => `#!${process.execPath}
const fs = require('node:fs');
const args = process.argv.slice(2);
const post = (url, body, headers) =>
  fetch(url, { method: 'POST', headers: { 'content-type': 'application/json', ...headers }, body: JSON.stringify(body) });
const ask = async (url, body) => (await post(url, body)).text();
const mcp = async (url, method, params) =>
  (await post(url, { jsonrpc: '2.0', id: 1, method, params }, { accept: 'application/json, text/event-stream' })).text();
(async () => { ${plan} })();
`;
