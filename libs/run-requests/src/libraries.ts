import { log } from '@andon/bus';
import { builtInFiles, layersOf, libraryOf, readFolders, upgradeOf, writeStoredCopy } from '@andon/library';
import type { Folders, Layer, Library, Stored } from '@andon/library';
import { Injectable } from '@nestjs/common';
import { writeFile } from 'node:fs/promises';
import pLimit from 'p-limit';
import { ConfigFile } from './config-file';
import { applied, LibraryLog } from './library-log';
import { valid } from './refusal';

export interface Installed {
  folders: Folders;
  stored: Stored;
  layers: Layer[];
}

/** For all the services of a process, which share a home, so that an upgrade is recorded once. */
const oneAtATime = pLimit(1);

/** What is installed now: the folders on this host, and what the log holds. */
@Injectable()
export class Libraries {
  private copied: Stored | undefined;

  constructor(
    private readonly config: ConfigFile,
    private readonly log: LibraryLog,
  ) {}

  /** Every definition, whichever repositories it applies to. */
  async current(): Promise<Library> {
    return valid(libraryOf((await this.installed()).layers));
  }

  async installed(): Promise<Installed> {
    const [folders, logged] = await Promise.all([readFolders(this.config.home), this.log.read()]);
    const stored = upgradeOf(folders, logged) ? await oneAtATime(() => this.upgrade(folders)) : logged;
    if (stored !== this.copied) {
      this.copied = stored;
      await writeStoredCopy(this.config.home, stored).catch(warn);
    }
    return { folders, stored, layers: layersOf(folders, stored) };
  }

  private async upgrade(folders: Folders): Promise<Stored> {
    const stored = await this.log.read();
    const upgrade = upgradeOf(folders, stored);
    if (!upgrade) return stored;
    const change = { type: 'library.upgraded', ...upgrade } as const;
    await this.log.append(change, 'service:api');
    const shipped = builtInFiles(folders.builtIn);
    for (const path of upgrade.replaced) {
      const [copy, current] = [folders.home.files.get(path), shipped.get(path)];
      if (copy && current) await writeFile(copy.name, current.text).catch(warn);
    }
    const kept = Object.keys(upgrade.kept);
    if (kept.length > 0) log.warn({ kept }, 'The upgrade left these edited definitions as they are');
    return applied(stored, change);
  }
}

/** A home may be read-only. No run depends on these writes. */
const warn = (err: unknown): void =>
  log.warn({ err }, "A library's file in the home folder was not brought up to date");
