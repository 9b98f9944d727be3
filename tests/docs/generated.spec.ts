import { packageRoot } from '@andon/home';
import { eventSchemas } from '@andon/protocol';
import { jsonSchemas } from '@andon/library';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { commandsPage } from './commands-page';
import { eventsPage } from './events-page';
import { settingsPage } from './settings-page';
import { stopCodesPage } from './stop-codes-page';

const schemas = Object.entries({ ...jsonSchemas(), 'events.schema.json': eventSchemas() });
const files: [string, () => string][] = [
  ...schemas.map(([name, schema]): [string, () => string] => [`schemas/${name}`, () => JSON.stringify(schema)]),
  ['docs/reference/commands.md', commandsPage],
  ['docs/reference/settings.md', settingsPage],
  ['docs/reference/stop-codes.md', stopCodesPage],
  ['docs/reference/events.md', eventsPage],
];

it.each(files)('%s is current (`npm run docs` writes it anew)', async (name, generate) => {
  const filepath = join(packageRoot, name);
  const text = await format(generate(), { ...(await resolveConfig(filepath)), filepath });
  if (process.env.UPDATE_DOCS) await writeFile(filepath, text);

  expect(await readFile(filepath, 'utf8')).toBe(text);
});
