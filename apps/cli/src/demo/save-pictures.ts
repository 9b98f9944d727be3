import { EXTENSIONS, type MediaType } from '@andon/browser/evidence';
import type { Api } from '@andon/client';
import type { RunView } from '@andon/protocol';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Copies a run's evidence to a folder that outlasts the demo, and gives that folder. */
export async function savePictures(api: Api, { steps }: RunView): Promise<string | undefined> {
  const pictures = steps.flatMap(({ attempt, evidence }) => evidence.map((picture) => ({ ...picture, attempt })));
  if (pictures.length === 0) return undefined;
  const folder = await mkdtemp(join(tmpdir(), 'andon-screenshots-'));
  for (const { attempt, of, kind, label, mediaType, artifact } of pictures) {
    const subject = kind === 'recording' ? kind : label.match(/\w+/g)?.join('-').toLowerCase();
    const name = `attempt-${attempt}-${subject ?? (of === 'base' ? 'before' : 'after')}`;
    await writeFile(join(folder, `${name}.${EXTENSIONS[mediaType as MediaType]}`), api.read(artifact));
  }
  return folder;
}
