import ini from 'ini';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as toml from 'smol-toml';
import * as yaml from 'yaml';

export interface NamedRegistry {
  file: string;
  /** Without a login or query. */
  url: string;
}

/** The strings in a parsed file whose dotted path matches. Lists add nothing to a path. */
function valuesAt(paths: RegExp, value: unknown, path = ''): string[] {
  if (typeof value === 'string') return paths.test(path) ? [value] : [];
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(paths, item, path));
  if (!value || typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([key, item]) => valuesAt(paths, item, `${path}.${key}`));
}

const captured = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, url = '']) => url);

const PYTHON = /^(\.tool\.(uv|poetry|pdm))?(\.pip)?\.((index|source)\.url|(extra-)?index-url)$/;
const CARGO = /^\.(registries\..+\.index|source\..+\.registry)$/;
const POM_ASIDES = /<!--.*?-->|<distributionManagement>.*?<\/distributionManagement>/gs;

const READERS: [RegExp, (text: string) => string[]][] = [
  [/^\.npmrc$/, (text) => valuesAt(/[.:]registry$/, ini.parse(text))],
  [/^\.yarnrc$/, (text) => captured(text, /^"?(?:@\S+:)?registry"?\s+"?([^"\s]+)/gm)],
  [/^\.yarnrc\.yml$/, (text) => valuesAt(/\.npmRegistryServer$/, yaml.parse(text, { logLevel: 'error' }))],
  [/^(pyproject|uv)\.toml$/, (text) => valuesAt(PYTHON, toml.parse(text))],
  [/^pip\.conf$/, (text) => captured(text, /^(?:extra[-_])?index[-_]url\s*[=:]\s*(\S+)/gm)],
  [/^requirements.*\.(txt|in)$/, (text) => captured(text, /^\s*(?:-i|--(?:extra-)?index-url)[\s=]+(\S+)/gm)],
  [/^\.cargo\/config(\.toml)?$/, (text) => valuesAt(CARGO, toml.parse(text))],
  [
    /^pom\.xml$/,
    (text) =>
      captured(text.replace(POM_ASIDES, ''), /<(?:pluginR|r)epository>(.*?)<\/(?:pluginR|r)epository>/gs).flatMap(
        (repository) => captured(repository, /<url>\s*([^<\s]+)/g),
      ),
  ],
];

/** The registries that the package managers' files in a folder name, and the files that could not be read. */
export function projectRegistries(folder: string): { registries: NamedRegistry[]; unreadable: string[] } {
  const registries: NamedRegistry[] = [];
  const unreadable: string[] = [];
  const files = [...readdirSync(folder), '.cargo/config', '.cargo/config.toml'];
  for (const file of files.filter((name) => existsSync(join(folder, name)))) {
    const read = READERS.find(([names]) => names.test(file))?.[1];
    try {
      const urls = read?.(readFileSync(join(folder, file), 'utf8').replace(/^\uFEFF/, '')) ?? [];
      registries.push(...urls.flatMap(withoutLogin).map((url) => ({ file, url })));
    } catch {
      // A parser's message quotes the file, which may hold a token.
      unreadable.push(file);
    }
  }
  return { registries, unreadable };
}

function withoutLogin(text: string): string[] {
  const url = URL.parse(text.replace(/^sparse\+/, ''));
  if (!url || !/^https?:$/.test(url.protocol)) return [];
  // A Python index serves its files from beside /simple, where the token is needed too.
  return [`${text.startsWith('sparse+') ? 'sparse+' : ''}${url.origin}${url.pathname.replace(/\/simple\/?$/, '/')}`];
}
