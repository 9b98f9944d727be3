import { log } from '@andon/bus';
import type { Home } from '@andon/home';
import { builtInFiles, layersOf, libraryOf, readFolders, upgradeOf, writeStoredCopy } from '@andon/library';
import type { Folders, Layer, Library, Stored } from '@andon/library';
import { Injectable } from '@nestjs/common';
import { writeFile } from 'node:fs/promises';
import { ConfigFile } from './config-file';
import { applied, LibraryLog } from './library-log';
import { valid } from './refusal';

export interface Installed {
  folders: Folders;
  stored: Stored;
  layers: Layer[];
}

/** What is installed now: the folders on this host, and what the log holds. */
@Injectable()
export class Libraries {
  private readonly home: Home;
  private copied: Stored | undefined;
  private upgrading: Promise<unknown> = Promise.resolve();

  constructor(
    { home }: ConfigFile,
    private readonly log: LibraryLog,
  ) {
    this.home = home;
  }

  /** Every definition, whichever repositories it applies to. */
  async current(): Promise<Library> {
    return valid(libraryOf((await this.installed()).layers));
  }

  async installed(): Promise<Installed> {
    const [folders, logged] = await Promise.all([readFolders(this.home), this.log.read()]);
    const stored = upgradeOf(folders, logged) ? await this.upgrade(folders) : logged;
    if (stored !== this.copied) {
      this.copied = stored;
      await writeStoredCopy(this.home, stored).catch(warn);
    }
    return { folders, stored, layers: layersOf(folders, stored) };
  }

  private upgrade(folders: Folders): Promise<Stored> {
    const upgraded = this.upgrading.then(async () => {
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
    });
    this.upgrading = upgraded.catch(() => undefined);
    return upgraded;
  }
}

/** A home may be read-only. No run depends on these writes. */
const warn = (err: unknown): void =>
  log.warn({ err }, "A library's file in the home folder was not brought up to date");
