import type { Ecosystem } from '../ecosystem';
import { onlyFields } from '../formats/declarations';
import type { EntryReader } from '../formats/lockfile-entries';
import { restoreKeys } from '../formats/restorers';
import { keysIn } from '../formats/tables';

/** Those that composer.lock holds a hash of. */
const LOCKED_FIELDS = [
  ...['name', 'version', 'require', 'require-dev', 'conflict', 'replace', 'provide'],
  ...['minimum-stability', 'prefer-stable', 'repositories', 'extra', 'config.platform'],
];

const read: EntryReader = (text) => {
  const lists = JSON.parse(text) as Record<string, { name: string; version: string }[] | undefined>;
  const packages = [...(lists.packages ?? []), ...(lists['packages-dev'] ?? [])];
  return packages.map((entry) => [`${entry.name} ${entry.version}`, JSON.stringify(entry)]);
};

export const php: Ecosystem = {
  order: 130,
  languages: { php: { extensions: ['php'], manifests: ['composer.json'] } },
  frameworks: { laravel: 'laravel/framework' },
  app: { buildsPages: (root) => root.hasAnywhere('composer.json') },
  paths: {
    manifests: [/composer\.json/],
    runnerSettings: [
      /(phpunit|phpcs|psalm)([.-][\w-]+)*\.xml([.-]dist)?|(codeception|behat|phpspec|[^/]+\.suite)(\.dist)?\.ya?ml(\.dist)?/,
      /phpstan([.-][\w-]+)*\.neon(\.dist)?|Pest\.php/,
    ],
  },
  files: [
    {
      name: /composer\.json/,
      recorded: onlyFields(JSON, LOCKED_FIELDS),
      dependencies: (text) => keysIn(JSON.parse(text), ['require', 'require-dev']),
      restoreChecks: restoreKeys(JSON, ['scripts', 'autoload-dev.files', 'config.bin-dir']),
    },
  ],
  lockfiles: [{ name: 'composer.lock', manifest: 'composer.json', read }],
  caches: { home: ['.composer'] },
  commands: { scripts: { files: ['composer.json'], runner: /\bcomposer\b/ } },
};
