import { packageRoot } from '@andon/home';
import { eventSchemas } from '@andon/protocol';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { jsonSchemas } from './json-schemas';

it.each(Object.entries({ ...jsonSchemas(), 'events.schema.json': eventSchemas() }))(
  'schemas/%s is current (regenerate it with: UPDATE_SCHEMAS=1 npm run jest -- libs/library/src/schemas)',
  async (name, schema) => {
    const filepath = join(packageRoot, 'schemas', name);
    if (process.env.UPDATE_SCHEMAS)
      await writeFile(filepath, await format(JSON.stringify(schema), { ...(await resolveConfig(filepath)), filepath }));

    expect(JSON.parse(await readFile(filepath, 'utf8'))).toEqual(schema);
  },
);
