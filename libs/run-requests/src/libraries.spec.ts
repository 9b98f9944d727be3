import { homeOf, packageRoot } from '@andon/home';
import { hashOf, listLibraries, NOTHING_STORED } from '@andon/library';
import { temporaryFolder, writeFiles } from '@andon/testing';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ConfigFile } from './config-file';
import { Libraries } from './libraries';
import { applied } from './library-log';

const [COPIED, EDITED] = ['agents/security/agent.md', 'agents/planner/agent.md'];
const agent = (role, brief) => `---\nagentType: ${role}\n---\n${brief}\n`;

it("rewrites an earlier release's copy, keeps a person's edit, and records that once", async () => {
  const home = temporaryFolder();
  const [old, mine] = [agent('SECURITY', 'Old.'), agent('SPEC', 'Mine.')];
  writeFiles(join(home, 'library'), { [COPIED]: old, [EDITED]: mine });
  const before = { ...NOTHING_STORED, releases: [{ [COPIED]: hashOf(old), [EDITED]: hashOf(agent('SPEC', 'Old.')) }] };
  const changes = [];
  const log = { read: async () => changes.reduce(applied, before), append: async (change) => changes.push(change) };
  const libraries = new Libraries(new ConfigFile(homeOf({ ANDON_HOME: home })), log);

  const [{ layers, stored }] = await Promise.all([libraries.installed(), libraries.installed()]);

  const textIn = (root, path) => readFileSync(join(root, 'library', path), 'utf8');
  expect([textIn(home, COPIED), textIn(home, EDITED)]).toEqual([textIn(packageRoot, COPIED), mine]);
  expect(changes).toMatchObject([{ type: 'library.upgraded', replaced: [COPIED], kept: { [EDITED]: hashOf(mine) } }]);
  expect(listLibraries(layers, stored).definitions.filter(({ edit }) => edit)).toMatchObject([
    { path: EDITED, edit: 'outdated' },
  ]);
});
