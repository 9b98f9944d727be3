/** The text that a lockfile gives each package, by `name version`. */
export type Entries = Map<string, string>;

const lastPart = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** Cuts the text before each match of `start`, and names the pieces that fit `identity`. */
function blocks(start: RegExp, identity: RegExp): (text: string) => Entries {
  return (text) => {
    const entries: Entries = new Map();
    for (const block of text.split(start)) {
      const [, name, version] = identity.exec(block) ?? [];
      if (name) entries.set(`${name} ${version}`, (entries.get(`${name} ${version}`) ?? '') + block.trim());
    }
    return entries;
  };
}

function npm(text: string): Entries {
  const { packages } = JSON.parse(text) as { packages: Record<string, { version?: string; resolved?: string }> };
  const entries: Entries = new Map();
  for (const [place, entry] of Object.entries(packages)) {
    if (!place.includes('node_modules/')) continue;
    // One version can be installed in several places, each from a source of its own.
    const name = `${place.split('node_modules/').at(-1)} ${entry.version ?? entry.resolved}`;
    const [earlier = '', own] = [entries.get(name), JSON.stringify(entry)];
    entries.set(name, earlier.includes(own) ? earlier : earlier + own);
  }
  return entries;
}

function composer(text: string): Entries {
  const lists = JSON.parse(text) as Record<string, { name: string; version: string }[] | undefined>;
  const packages = [...(lists.packages ?? []), ...(lists['packages-dev'] ?? [])];
  return new Map(packages.map((entry) => [`${entry.name} ${entry.version}`, JSON.stringify(entry)]));
}

function pipenv(text: string): Entries {
  const groups = JSON.parse(text) as Record<string, Record<string, Record<string, string | undefined>>>;
  const entries: Entries = new Map();
  for (const [group, packages] of Object.entries(groups)) {
    for (const [name, entry] of group === '_meta' ? [] : Object.entries(packages)) {
      const key = `${name} ${entry.version?.replace(/^==/, '') ?? entry.ref ?? entry.path ?? entry.file}`;
      entries.set(key, (entries.get(key) ?? '') + JSON.stringify(entry));
    }
  }
  return entries;
}

const gems = blocks(/^(?= {0,4}\S)/m, /^ {2,4}(\S+) \((\d.*?)\)/);

/** A gem's source and commit stand at the top of its section, and its checksum in another. */
function bundler(text: string): Entries {
  const entries: Entries = new Map();
  for (const section of text.split(/^(?=\S)/m)) {
    const source = section.includes('specs:') ? section.slice(0, section.indexOf('specs:')) : '';
    for (const [gem, entry] of gems(section)) entries.set(gem, (entries.get(gem) ?? '') + source + entry);
  }
  return entries;
}

const toml = blocks(/^(?=\[\[package\]\]|\[metadata\])/m, /^name = "(.+)"\nversion = "(.+)"/m);

const FORMATS = new Map<string, [manifest: string, read: (text: string) => Entries]>([
  ['package-lock.json', ['package.json', npm]],
  ['npm-shrinkwrap.json', ['package.json', npm]],
  ['pnpm-lock.yaml', ['package.json', blocks(/^(?= {0,2}\S)/m, /^ {2}'?\/?(@?[^@\s']+)@([^\s(']*[^\s(':])/)]],
  ['yarn.lock', ['package.json', blocks(/^(?=\S)/m, /^"?(@?[^@\s"]+)@.*\n +version:? "?([^"\n]+)/)]],
  ['bun.lock', ['package.json', blocks(/,?\n/, /^ *"[^"]+": \["(@?[^@"]+)@([^"]+)"/)]],
  // Binary, so no package can be read from it.
  ['bun.lockb', ['package.json', (): Entries => new Map()]],
  ['Gemfile.lock', ['Gemfile', bundler]],
  ['composer.lock', ['composer.json', composer]],
  ['Pipfile.lock', ['Pipfile', pipenv]],
  ['pdm.lock', ['pyproject.toml', toml]],
  ['uv.lock', ['pyproject.toml', toml]],
  ['poetry.lock', ['pyproject.toml', toml]],
  ['Cargo.lock', ['Cargo.toml', toml]],
  ['go.sum', ['go.mod', blocks(/\n/, /^(\S+) ([^\s/]+)/)]],
  ['go.work.sum', ['go.work', blocks(/\n/, /^(\S+) ([^\s/]+)/)]],
]);

export const isLockfile = (path: string): boolean => FORMATS.has(lastPart(path));

/** The manifest beside a lockfile. Undefined for any other file. */
export function manifestOf(path: string): string | undefined {
  const name = lastPart(path);
  const manifest = FORMATS.get(name)?.[0];
  return manifest && path.slice(0, -name.length) + manifest;
}

/** Undefined when the text is not what its name says, or is in a format too old to be read. */
export function readEntries(path: string, text: string): Entries | undefined {
  if (text.trim() === '') return new Map();
  try {
    return FORMATS.get(lastPart(path))?.[1](text.trimStart().replaceAll('\r\n', '\n'));
  } catch {
    return undefined;
  }
}
