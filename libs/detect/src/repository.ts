import { parse as parseToml } from 'smol-toml';

export interface Repository {
  /** Every path, from the root. */
  files: string[];
  read(path: string): Promise<string | undefined>;
}

/** What one ecosystem needs. An empty `verify` means that nothing was found which could fail. */
export interface Commands {
  language: string;
  setup: string[];
  verify: string[];
  /** No manifest declares the language, so its files may only be another project's tools or samples. */
  undeclared?: boolean;
}

/** A repository's files as detection reads them: one that is missing or malformed says nothing. */
export class Manifests {
  readonly files: readonly string[];
  private readonly paths: ReadonlySet<string>;

  constructor(private readonly repository: Repository) {
    this.files = repository.files;
    this.paths = new Set(repository.files);
  }

  has(path: string): boolean {
    return this.paths.has(path);
  }

  async text(path: string): Promise<string> {
    const text = this.has(path) ? await this.repository.read(path) : undefined;
    return (text ?? '').replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  }

  async json(path: string): Promise<unknown> {
    return attempt(JSON.parse, await this.text(path));
  }

  async toml(path: string): Promise<unknown> {
    return attempt(parseToml, await this.text(path));
  }
}

// The package manager reports a broken manifest during setup, and better than we could.
function attempt(parse: (text: string) => unknown, text: string): unknown {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

/** The value at a path of keys in a parsed manifest, whatever shape the manifest turns out to have. */
export function field(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((parent, key) => (isTable(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined), value);
}

export const keysOf = (value: unknown): string[] => (isTable(value) ? Object.keys(value) : []);

export const textsOf = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');

const isTable = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;
