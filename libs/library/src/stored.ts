import { type Home, replaceFile } from '@andon/home';
import { refuse, type Parsed } from '@andon/settings';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';

const byPath = z.record(z.string(), z.string());

/** What the log holds of libraries. */
const storedSchema = z.object({
  /** Oldest first. */
  imports: z.array(z.object({ name: z.string(), files: byPath })),
  saved: byPath,
  /** Each built-in set that this installation has met, oldest first: the hash of every file. */
  releases: z.array(byPath),
  /** The hashes of people's versions, as they were when an upgrade changed the built-in one. */
  outdated: byPath,
});
export type Stored = z.infer<typeof storedSchema>;

export const NOTHING_STORED: Stored = { imports: [], saved: {}, releases: [], outdated: {} };

const copyIn = (home: Home): string => join(home.root, 'stored-libraries.json');

/** For commands that run without the services. The API writes the copy, and never reads it. */
export async function readStoredCopy(home: Home): Promise<Parsed<Stored>> {
  try {
    return { ok: true, value: storedSchema.parse(JSON.parse(await readFile(copyIn(home), 'utf8'))) };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return { ok: true, value: NOTHING_STORED };
    return refuse(copyIn(home), 0, 'This copy cannot be read. Delete it, and `andon library list` writes it anew.');
  }
}

export async function writeStoredCopy(home: Home, stored: Stored): Promise<void> {
  if (stored === NOTHING_STORED) return rm(copyIn(home), { force: true });
  const text = JSON.stringify(stored);
  if (text === (await readFile(copyIn(home), 'utf8').catch(() => undefined))) return;
  await replaceFile(copyIn(home), text, 0o600);
}
