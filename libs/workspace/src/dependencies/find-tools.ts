/** Finds a tool that setup put in a virtualenv of its own, or calls through corepack. */
export const FIND_TOOLS = [
  'for folder in ~/.[!.]*/bin ~/*/bin; do PATH="$PATH:$folder"; done',
  ...['pnpm', 'yarn'].map((tool) => `command -v ${tool} >/dev/null || ${tool}() { corepack ${tool} "$@"; }`),
].join('\n');
