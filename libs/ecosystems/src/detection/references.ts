import { posix } from 'node:path';
import { isBelow } from './folders';
import type { Repository } from './project-files';

const MAX_FILES_SEARCHED = 300;
const READS_AT_ONCE = 8;
const NAME = /[\p{L}\p{N}_.-]+/u;
// A name counts where it starts a text, a step of a path or an alias, or follows an import, `cd` or a folder's option.
const LEAD = /['"`/\\@~#]|\b(?:cd|from|import) |-(?:C|F|e|w|prefix|cwd|dir|filter|workspace)[ =]/;
const MENTION = new RegExp(`(?<=${LEAD.source})${NAME.source}`, 'gu');
const NAMES_NOTHING =
  /\.(md|rst|png|jpe?g|gif|webp|ico|svg|pdf|woff2?|ttf|otf|eot|mp[34]|zip|gz|jar|lock|sum)$|(^|\/)(package-lock\.json|pnpm-lock\.yaml|LICENSE)$/i;

/** A project's folder, or a file or folder that lies between projects. */
export interface Part {
  path: string;
  files: string[];
  /** The package's name, where it has one. */
  name?: string;
}

/**
 * Which parts of a repository use which. No language's imports are followed: a part uses every other whose name it
 * mentions, which errs toward running a check that was not needed.
 */
export class References {
  private readonly used = new Map<Part, Part[]>();
  private filesLeft: number;

  constructor(
    private readonly repository: Repository,
    private readonly parts: Part[],
  ) {
    this.filesLeft = repository.maxFilesSearched ?? MAX_FILES_SEARCHED;
  }

  /** The parts in a folder, and those that they use, directly or through others. */
  async usedBy(folder: string): Promise<Set<Part>> {
    const reached = new Set(this.parts.filter(({ path }) => path === folder || isBelow(folder, path)));
    for (const part of reached) {
      if (reached.size === this.parts.length) break;
      const used = this.used.get(part) ?? (await this.search(part));
      this.used.set(part, used);
      for (const other of used) reached.add(other);
    }
    return reached;
  }

  /** What cannot be read in full may use anything. */
  private async search(part: Part): Promise<Part[]> {
    const files = part.files.filter((file) => !NAMES_NOTHING.test(file));
    if (files.length > this.filesLeft) return this.parts;
    this.filesLeft -= files.length;
    const mentioned = new Set<string>();
    for (let start = 0; start < files.length; start += READS_AT_ONCE) {
      const batch = files.slice(start, start + READS_AT_ONCE);
      for (const text of await Promise.all(batch.map((file) => this.repository.read(file)))) {
        if (text === undefined || text.includes('../*')) return this.parts;
        for (const [name] of text.matchAll(MENTION)) mentioned.add(name).add(name.replace(/(?!^)\..*/, ''));
      }
    }
    return this.parts.filter((other) => namesOf(other).some((name) => name === undefined || mentioned.has(name)));
  }
}

/** Undefined for a name that no search could find. */
function namesOf({ path, name }: Part): (string | undefined)[] {
  const { base, name: stem } = posix.parse(path);
  return [base, stem, ...(name ? [posix.basename(name)] : [])].map((each) => {
    const found = NAME.exec(each);
    return found?.index === 0 ? found[0] : undefined;
  });
}
