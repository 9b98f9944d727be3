const MANIFESTS = [
  ...['package\\.json', 'package-lock\\.json', 'npm-shrinkwrap\\.json', 'pnpm-(lock|workspace)\\.yaml', 'yarn\\.lock'],
  ...['\\.npmrc', '\\.yarnrc(\\.yml)?', '\\.pnpmfile\\.cjs', 'binding\\.gyp', 'bun\\.lockb?'],
  ...['pyproject\\.toml', 'setup\\.(py|cfg)', 'MANIFEST\\.in', '(requirements|constraints)[^/]*\\.txt'],
  ...['(uv|poetry|pdm)\\.(lock|toml)', 'Pipfile(\\.lock)?', '\\.python-version'],
  ...['go\\.(mod|sum|work|work\\.sum)', 'Cargo\\.(toml|lock)', 'rust-toolchain(\\.toml)?', 'build\\.rs'],
  ...['pom\\.xml', '(build|settings)\\.gradle(\\.kts)?', 'Gemfile(\\.lock)?', 'composer\\.(json|lock)'],
];
const MANIFEST = new RegExp(`(^|/)(${MANIFESTS.join('|')})$`);

/** A manifest, a lockfile or a package manager's settings. */
export function isManifest(path: string): boolean {
  return MANIFEST.test(path);
}
