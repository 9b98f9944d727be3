import { temporaryFolder, writeFiles } from '@andon/testing';
import { agent, homeWith } from '../test/installed';
import { layersOf, listLibraries, NOTHING_STORED, readFolders, upgradeOf } from './index';
import { overlay } from './library';

const pathOf = (name) => `agents/${name}/agent.md`;
const text = (brief) => agent('REVIEW', '', brief);

function release(briefs) {
  const root = temporaryFolder();
  const files = Object.entries(briefs).map(([name, brief]) => [pathOf(name), text(brief)]);
  writeFiles(root, { ...Object.fromEntries(files), 'languages/go/library.yaml': 'languages: [go]' });
  return root;
}

const names = ['untouched', 'copied', 'edited', 'saved'];
const first = release({ ...Object.fromEntries(names.map((name) => [name, 'First.'])), steady: 'First.' });
const second = release({ ...Object.fromEntries(names.map((name) => [name, 'Second.'])), steady: 'First.' });

async function upgraded(home, root, stored) {
  const folders = await readFolders(home, root);
  const upgrade = upgradeOf(folders, stored);
  const next = upgrade
    ? { ...stored, releases: [...stored.releases, upgrade.release], outdated: upgrade.kept }
    : stored;
  return { upgrade, stored: next, layers: layersOf(folders, next) };
}

it('records nothing while nobody holds a version of a built-in file', async () => {
  expect(
    (await upgraded(homeWith({ [pathOf('ours')]: text('Ours.') }), second, NOTHING_STORED)).upgrade,
  ).toBeUndefined();
});

describe('an upgrade', () => {
  let home, after;
  beforeAll(async () => {
    home = homeWith({
      [pathOf('copied')]: `\uFEFF${text('First.').replaceAll('\n', '\r\n')}`,
      [pathOf('edited')]: text('Mine.'),
      [pathOf('steady')]: text('Mine.'),
    });
    const before = await upgraded(home, first, { ...NOTHING_STORED, saved: { [pathOf('saved')]: text('Mine.') } });
    expect(before.upgrade).toMatchObject({ replaced: [], kept: {} });
    after = await upgraded(home, second, before.stored);
  });

  const edits = (layers, stored) =>
    Object.fromEntries(
      listLibraries(layers, stored).definitions.flatMap(({ name, edit }) => (edit ? [[name, edit]] : [])),
    );

  it('replaces what Andon wrote, and leaves what a person edited', () => {
    const { agents } = overlay(after.layers);
    expect(names.map((name) => agents.get(name).brief)).toEqual(['Second.', 'Second.', 'Mine.', 'Mine.']);
    expect(after.upgrade.replaced).toEqual([pathOf('copied')]);
  });

  it('reports the edits whose built-in file changed, until they are edited again', async () => {
    expect(edits(after.layers, after.stored)).toEqual({ edited: 'outdated', saved: 'outdated', steady: 'edited' });
    const merged = await upgraded(home, second, {
      ...after.stored,
      saved: { [pathOf('saved')]: text('Mine, merged.') },
    });
    expect(edits(merged.layers, merged.stored).saved).toBe('edited');
  });

  it('does not take an edit made after it for an outdated one', async () => {
    const empty = homeWith();
    const { stored } = await upgraded(empty, second, {
      ...NOTHING_STORED,
      releases: after.stored.releases.slice(0, 1),
    });
    const edited = await upgraded(empty, second, { ...stored, saved: { [pathOf('saved')]: text('Mine.') } });
    expect(edits(edited.layers, edited.stored)).toEqual({ saved: 'edited' });
  });

  it('is recorded once, though replicas of both releases run side by side', async () => {
    for (const root of [second, first]) expect((await upgraded(home, root, after.stored)).upgrade).toBeUndefined();
  });
});
