import { NOTHING_STORED, type Stored, type Upgrade } from '@andon/library';
import { ArtifactStore, EventRepository, MissingArtifactError } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { Recorder } from './recorder';
import { badConfiguration } from './refusal';

const STREAM = 'library';

type Files = Record<string, string>;

export type Change =
  | { type: 'library.saved'; path: string; files: Files }
  | { type: 'library.reset'; path: string }
  | { type: 'library.imported'; name: string; source: string; files: Files }
  | { type: 'library.removed'; name: string }
  | ({ type: 'library.upgraded' } & Upgrade);

/** An event's data is its change, with the files in an artifact named by `content`. */
type Recorded = Change & { content?: string };

const filesSchema = z.record(z.string(), z.string());

export function applied(stored: Stored, change: Change): Stored {
  const { saved, imports, releases, outdated } = stored;
  switch (change.type) {
    case 'library.saved':
      return { ...stored, saved: { ...saved, ...change.files } };
    case 'library.reset':
      return { ...stored, saved: Object.fromEntries(Object.entries(saved).filter(([path]) => path !== change.path)) };
    case 'library.imported':
      return {
        ...stored,
        imports: [...imports.filter(({ name }) => name !== change.name), { name: change.name, files: change.files }],
      };
    case 'library.removed':
      return { ...stored, imports: imports.filter(({ name }) => name !== change.name) };
    case 'library.upgraded':
      return { ...stored, releases: [...releases, change.release], outdated: { ...outdated, ...change.kept } };
  }
}

const subjectOf = (change: Change): string => ('path' in change ? change.path : 'name' in change ? change.name : '');

/** Saved and imported definitions live in the log, so every replica has the same ones. */
@Injectable()
export class LibraryLog {
  private known: { lastHash?: string; stored: Stored } = { stored: NOTHING_STORED };

  constructor(
    private readonly artifacts: ArtifactStore,
    private readonly events: EventRepository,
    private readonly recorder: Recorder,
  ) {}

  async read(): Promise<Stored> {
    const { known } = this;
    if ((await this.events.lastEventOf(STREAM))?.hash === known.lastHash) return known.stored;
    const events = await this.events.readStream(STREAM);
    const changes = events.map(({ type, data }) => ({ ...data, type }) as Recorded);
    // Only the latest version of each is fetched.
    const latest = new Map(changes.map((change) => [subjectOf(change), change]));
    let stored = NOTHING_STORED;
    for (const change of changes) {
      if (change.content === undefined) stored = applied(stored, change);
      else if (latest.get(subjectOf(change)) === change)
        stored = applied(stored, { ...change, files: await this.filesOf(change, change.content) } as Change);
    }
    this.known = { lastHash: events.at(-1)?.hash, stored };
    return stored;
  }

  async append(change: Change, actor: string): Promise<void> {
    const { type, files, ...data } = { files: undefined, ...change };
    const content = files && (await this.artifacts.put(Buffer.from(JSON.stringify(files))));
    await this.recorder.record({ type, actor, data: { ...data, content } });
  }

  private async filesOf(change: Change, hash: string): Promise<Files> {
    try {
      return filesSchema.parse(await json(this.artifacts.read(hash)));
    } catch (error) {
      if (!(error instanceof MissingArtifactError)) throw error;
      const message = `The stored text of ${subjectOf(change)} (artifact ${hash}) is gone. Restore it from a backup.`;
      throw badConfiguration(message);
    }
  }
}
