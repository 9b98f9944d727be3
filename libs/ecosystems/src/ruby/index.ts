import type { Ecosystem } from '../ecosystem';
import { blocks, type EntryReader } from '../formats/lockfile-entries';
import { captures } from '../formats/patterns';

const gems = blocks(/^(?= {0,4}\S)/m, /^ {2,4}(\S+) \((\d.*?)\)/);

/** A gem's source and commit stand at the top of its section, and its checksum in another. */
const read: EntryReader = (text) =>
  text.split(/^(?=\S)/m).flatMap((section) => {
    const source = section.includes('specs:') ? section.slice(0, section.indexOf('specs:')) : '';
    return gems(section).map(([gem, entry]): [string, string] => [gem, source + entry]);
  });

export const ruby: Ecosystem = {
  order: 120,
  languages: { ruby: { extensions: ['rb'], manifests: ['Gemfile'] } },
  frameworks: { rails: 'rails' },
  app: { buildsPages: (root) => root.hasAnywhere('Gemfile', '_config.yml') },
  paths: {
    manifests: [/Gemfile/],
    runnerSettings: [
      /\.rspec([_-]\w+)?|(spec|rails|test|minitest)_helper\.rb|Rakefile(\.rb)?|\.simplecov|\.rubocop(_todo)?\.yml/,
      /(test|spec|rspec)\.rake/,
    ],
  },
  files: [{ name: /Gemfile/, dependencies: (text) => captures(text, /^[ \t]*gem[ \t]+['"]([\w.-]+)/gm) }],
  lockfiles: [
    { name: 'Gemfile.lock', manifest: 'Gemfile', read, follows: /[^/]*\.gemspec|version\.rb/, isDownloaded: true },
  ],
  toolchain: { programs: ['ruby', 'bundle'], parts: { shims: ['rbenv.d'] } },
  caches: { home: ['.gem', '.bundle'], workspace: /vendor\/bundle/ },
  commands: { taskFiles: [[/\brake\b/, /(^|\/)Rakefile(\.rb)?$/i]] },
};
