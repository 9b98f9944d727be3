/** By ecosystem, the files that say which tests a runner starts and what counts as a pass. Manifests say so only in part. */
const NAMES = {
  javaScript: [
    '(jest|vitest|vite|playwright(-ct)?|cypress|ava|babel|eslint|karma|wdio|nightwatch|web-test-runner|wtr|codecept|protractor|rstest|nyc)([.-][\\w-]+)*\\.(config|conf|workspace|projects|setup)(\\.[^/]+)?',
    '\\.(mocharc|taprc|nycrc|c8rc|babelrc|swcrc|eslintrc|eslintignore|npmrc|yarnrc|pnpmfile|testcaferc)[^/]*',
    '(tsconfig[^/]*|turbo|nx|lerna|biome|angular|cypress|node\\.config|jest(-[\\w-]+)?)\\.jsonc?|pnpm-workspace\\.yaml|mocha\\.opts',
    'jasmine(-browser)?\\.(json|[cm]?js)|\\.?testem\\.(json|ya?ml|c?js)|cucumber\\.(json|ya?ml|[cm]?js)',
    'jest\\.preset\\.[cm]?js|\\.?bunfig\\.toml|node_modules/.+',
  ],
  python: [
    '\\.?(pytest|tox|mypy|ruff|hatch)\\.(ini|toml)|(setup|nose2|unittest)\\.cfg|\\.(coveragerc|noserc|stestr\\.conf|behaverc|flake8)',
    '(conftest|sitecustomize|usercustomize|pytest|unittest|noxfile)\\.py|behave\\.ini|\\.venv/.+',
  ],
  go: ['go\\.work|\\.golangci\\.\\w+'],
  rust: ['\\.cargo/config(\\.toml)?|nextest\\.toml|\\.?(tarpaulin|clippy)\\.toml|rust-toolchain(\\.toml)?'],
  jvm: [
    '\\.mvn/.+|junit-platform\\.properties|testng[^/]*\\.(xml|ya?ml)|(cucumber|kotest|gradle|gradle-wrapper)\\.properties',
    '(?!(build|settings)\\.gradle)[^/]+\\.(gradle(\\.kts)?|sbt)|(buildSrc|build-logic)/.+|\\.sbtopts',
    'META-INF/services/org\\.(junit|testng)\\.[^/]+',
  ],
  ruby: [
    '\\.rspec([_-]\\w+)?|(spec|rails|test|minitest)_helper\\.rb|Rakefile(\\.rb)?|\\.simplecov|\\.rubocop(_todo)?\\.yml',
    '(test|spec|rspec)\\.rake',
  ],
  php: [
    '(phpunit|phpcs|psalm)([.-][\\w-]+)*\\.xml([.-]dist)?|(codeception|behat|phpspec|[^/]+\\.suite)(\\.dist)?\\.ya?ml(\\.dist)?',
    'phpstan([.-][\\w-]+)*\\.neon(\\.dist)?|Pest\\.php',
  ],
  dotNet: [
    '[^/]*\\.(runsettings|testsettings|slnf)|([^/]+\\.)?(xunit\\.runner|testconfig)\\.json|Directory\\.Build\\.(props|targets|rsp)',
  ],
  c: ['CTest(Config|Custom|Testfile)\\.cmake(\\.in)?|CMake(User)?Presets\\.json|meson(_options\\.txt|\\.options)'],
  others: ['\\.bazel(rc|ignore)|dart_test\\.yaml|test_helper\\.exs|[^/]+\\.(xctestplan|xcscheme)|\\.proverc'],
};

const RUNNER_SETTINGS = new RegExp(`(^|/)(${Object.values(NAMES).flat().join('|')})$`, 'i');

export const configuresRunner = (path: string): boolean => RUNNER_SETTINGS.test(path);
