import { readdirSync } from 'node:fs';
import { SANDBOX_ADAPTERS } from '../adapters/adapters';

it('has the adapter of every folder in the list, which the specs beside this one go through', async () => {
  const entries = readdirSync(new URL('../adapters', import.meta.url), { withFileTypes: true });
  const adapters = [];
  for (const { name } of entries.filter((entry) => entry.isDirectory()))
    adapters.push(...Object.values(await import(`../adapters/${name}/adapter`)));

  expect(new Set(SANDBOX_ADAPTERS)).toEqual(new Set(adapters));
});

it.each(SANDBOX_ADAPTERS)('finds $name at work here, and names it', async (adapter) => {
  expect(await adapter.check({})).toMatchObject({ ok: true, description: expect.stringContaining(adapter.name) });
});
