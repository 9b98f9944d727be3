import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import { withoutBom } from '../formats/patterns';
import { tryParse } from '../formats/tables';
import { below, isBelow } from './folders';

export interface Repository {
  /** Every path, from the root. */
  files: readonly string[];
  read(path: string): Promise<string | undefined>;
  /** How many files may be read to learn which projects use each other. The default suits a slow `read`. */
  maxFilesSearched?: number;
}

/** What one ecosystem needs. An empty `verify` means that nothing was found which could fail. */
export interface Commands {
  language: string;
  /** Install a package manager, the same for every project that uses it. */
  tools?: string[];
  setup: string[];
  verify: string[];
  /** Those of `verify` whose output another project may use. */
  builds?: string[];
  /** The packages of a workspace that is verified one package at a time, each after those that it depends on. */
  members?: Member[];
  /** No manifest declares the language, so its files may only be another project's tools or samples. */
  undeclared?: boolean;
}

export interface Member extends Pick<Commands, 'verify' | 'builds'> {
  /** From the root of the repository. */
  folder: string;
  /** The name by which other packages import it. */
  name?: string;
}

/** A repository's files as detection reads them: one that is missing or malformed says nothing. */
export class ProjectFiles {
  readonly files: readonly string[];
  private readonly paths: ReadonlySet<string>;
  private readonly texts = new Map<string, string | undefined>();

  constructor(
    private readonly repository: Repository,
    readonly folder = '.',
    /** Folders below this one that are projects of their own, and whose files are left out. */
    readonly apart: readonly string[] = [],
  ) {
    this.files = below(folder, repository.files).filter((file) => !apart.some((other) => isBelow(other, file)));
    this.paths = new Set(this.files);
  }

  /** The same repository, as seen from one of this folder's folders. */
  within(folder: string, apart: readonly string[] = []): ProjectFiles {
    return new ProjectFiles(this.repository, posix.join(this.folder, folder), apart);
  }

  has(path: string): boolean {
    return this.paths.has(path);
  }

  hasAnywhere(...names: string[]): boolean {
    return this.files.some((file) => names.includes(posix.basename(file)));
  }

  async text(path: string): Promise<string> {
    if (this.has(path) && !this.texts.has(path))
      this.texts.set(path, await this.repository.read(posix.join(this.folder, path)));
    return withoutBom(this.texts.get(path) ?? '').replace(/\r\n?/g, '\n');
  }

  async json(path: string): Promise<unknown> {
    return tryParse<unknown>(JSON.parse, await this.text(path));
  }

  async yaml(path: string): Promise<unknown> {
    return tryParse<unknown>((text) => parseYaml(text, { logLevel: 'error' }), await this.text(path));
  }

  async toml(path: string): Promise<unknown> {
    return tryParse(parseToml, await this.text(path));
  }
}
