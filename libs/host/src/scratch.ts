import type { Home } from '@andon/home';
import type { Repository } from '@andon/ecosystems';
import type { Artifacts, Source } from '@andon/run';
import { Workspaces } from '@andon/workspace';
import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { prepareHome } from './stack/files';

/** A private folder for a command that uses the sandbox itself, without the services. */
export interface Scratch {
  folder: string;
  /** What is put here never reaches the server. */
  artifacts: Artifacts;
  workspaces: Workspaces;
  signal: AbortSignal;
  treeOf(source: Source): Promise<Repository>;
}

export interface ScratchOptions {
  home: Home;
  signal: AbortSignal;
  /** Has the artifacts that the folder lacks. */
  server?: Pick<Artifacts, 'read'>;
}

function folderArtifacts(folder: string, server: ScratchOptions['server']): Artifacts {
  return {
    async put(content) {
      const [digest, partial] = [createHash('sha256'), join(folder, randomUUID())];
      async function* hashed(): AsyncIterable<Uint8Array> {
        for await (const chunk of content instanceof Uint8Array ? [content] : content) {
          digest.update(chunk);
          yield chunk;
        }
      }
      await writeFile(partial, hashed());
      const hash = digest.digest('hex');
      await rename(partial, join(folder, hash));
      return hash;
    },
    read: (hash) =>
      server && !existsSync(join(folder, hash)) ? server.read(hash) : createReadStream(join(folder, hash)),
  };
}

/** Once the signal has aborted, its reason stands in for whatever `work` throws. */
export async function withScratch<T>(
  { home, signal, server }: ScratchOptions,
  work: (scratch: Scratch) => Promise<T>,
): Promise<T> {
  prepareHome(home);
  const folder = await mkdtemp(join(home.root, 'scratch-'));
  const artifacts = folderArtifacts(folder, server);
  const workspaces = new Workspaces({ cacheDir: home.cache, artifacts });
  const treeOf: Scratch['treeOf'] = async (source) => ({
    files: await workspaces.listFiles(source),
    read: (path) => workspaces.readFile(source, path),
  });
  try {
    return await work({ folder, artifacts, workspaces, signal, treeOf });
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
