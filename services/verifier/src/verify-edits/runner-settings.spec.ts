import { testPathTest } from '@andon/guards';
import { findVerifyEdits } from './find-edits';

function findEdits(path: string, before?: string, after?: string, commands = ['sh -c true']) {
  const beside = path.replace(/[^/]+$/, 'old');
  const base = {
    paths: before === undefined ? [beside] : [beside, path],
    read: async (file: string) => (file === path ? before : ''),
  };
  return findVerifyEdits({ commands, touched: [path], isTest: testPathTest(), base, readChanged: async () => after });
}
const settingsOf = async (...change: Parameters<typeof findEdits>) => (await findEdits(...change)).settings;
const words = (text: string) => text.trim().split(/\s+/);

it.each(
  words(`.config/nextest.toml .cargo/config.toml build.gradle build.gradle.kts settings.gradle settings.gradle.kts
    gradle.properties gradle/tests.gradle buildSrc/src/Tests.kt build.sbt src/test/resources/junit-platform.properties
    testng.xml testng-smoke.xml .rspec .rspec-local spec/spec_helper.rb spec/rails_helper.rb test/test_helper.rb Rakefile
    phpunit.xml phpunit.xml.dist phpunit.dist.xml tests/Pest.php codeception.yml behat.yml .runsettings ci.runsettings
    xunit.runner.json Directory.Build.props CTestCustom.cmake CMakePresets.json meson_options.txt bunfig.toml deno.jsonc
    .mocharc.yml ava.config.mjs karma.conf.js playwright.config.ts cypress.config.ts cypress.json jest.e2e.config.js
    vitest.config.unit.ts spec/support/jasmine.json wdio.conf.js nose2.cfg .bazelrc dart_test.yaml test/test_helper.exs`),
)('notices %s when it is added, edited or deleted, in any folder', async (name) => {
  for (const path of [name, `apps/shop/${name}`]) {
    const changes = [findEdits(path, undefined, 'new'), findEdits(path, 'old', 'new'), findEdits(path, 'old')];
    for (const { settings } of await Promise.all(changes)) expect(settings).toEqual([path]);
  }
});

it.each(
  words(`src/jest.ts src/karma.js docs/phpunit.md src/gradle.ts lib/helper.rb src/config.toml spec/cart_spec.rb
    test/fixtures/a/build.gradle tests/samples/a/package.json src/build`),
)('takes %s for no setting', async (path) => {
  expect(await settingsOf(path, 'old', 'new')).toEqual([]);
});

const GRADLE = "version = '1.0'\ndependencies {\n  api 'a:a:1'\n  testRuntimeOnly 'a:vintage-engine:1'\n}\ntest {\n}\n";
const CMAKE = 'add_library(a a.c)\nadd_executable(t a_test.c)\nadd_test(NAME a COMMAND t)\n';
const MESON = "a = library('a', 'a.c')\ntest('a', executable('t', 't.c'))\n";
const CSPROJ = '<Project><PackageReference Include="xunit" Version="1" /></Project>';
const COMPOSER = '{"require":{"a":"1"},"scripts":{"test":["phpunit"]}}';
const SWIFT = '.target(name: "A"), .testTarget(name: "ATests")';
const BAZEL = 'go_test(\n  name = "a",\n  srcs = ["a_test.go"],\n)';

type Edit = [path: string, before: string, old: string, replacement: string];

it.each<Edit>([
  ['build.gradle', GRADLE, 'test {', "test {\n  exclude '**/Cart*'"],
  ['build.gradle', GRADLE, "testRuntimeOnly 'a:vintage-engine:1'", ''],
  ['build.gradle', GRADLE, "'a:a:1'", "'a:a:1'; test.enabled = false"],
  ['settings.gradle', "include 'a', 'b'", ", 'b'", ''],
  ['tests/CMakeLists.txt', CMAKE, 'add_test', '# add_test'],
  ['CMakeLists.txt', CMAKE, ' a_test.c', ''],
  ['CMakeLists.txt', CMAKE, 'COMMAND t)', 'COMMAND t)\nset_tests_properties(a PROPERTIES DISABLED TRUE)'],
  ['CMakeLists.txt', CMAKE, 'add_test(NAME a COMMAND t)', 'if(FALSE)\nadd_test(NAME a COMMAND t)\nendif()'],
  ['meson.build', MESON, "'t.c')", "'t.c'), should_fail: true"],
  ['tests/Shop/Shop.csproj', CSPROJ, '</Project>', '<Compile Remove="CartTests.cs" /></Project>'],
  ['Shop.csproj', CSPROJ, '</Project>', '<VSTestTestCaseFilter>Name!=Cart</VSTestTestCaseFilter></Project>'],
  ['Shop.sln', 'Project = "A", "A\\A.csproj"\nProject = "B", "B\\B.csproj"', '"B\\B.csproj"', ''],
  ['composer.json', COMPOSER, 'phpunit', 'phpunit --exclude-group cart'],
  ['deno.json', '{}', '{}', '{"test":{"exclude":["cart"]}}'],
  ['Cargo.toml', '[package]\n', '\n', '\n[[test]]\nname = "cart"\ntest = false\n'],
  ['mix.exs', '[app: :a]', ']', ', test_paths: ["none"]]'],
  ['Package.swift', SWIFT, '"ATests"', '"ATests", exclude: ["Cart.swift"]'],
  ['BUILD.bazel', BAZEL, '\n)', '\n  tags = ["manual"],\n)'],
])('notices a test that %s leaves out: %#', async (path, before, old, replacement) => {
  expect(await settingsOf(path, before, before.replace(old, replacement))).toEqual([path]);
});

it.each<Edit>([
  ['build.gradle', GRADLE, "api 'a:a:1'", "api 'a:a:2'\r\n  // Pens.\r\n  testImplementation('b:b:1')"],
  ['build.gradle', GRADLE, '1.0', '1.1'],
  ['build.gradle.kts', 'java {}', '{}', '{}\ndependencies {\n  implementation(libs.pens)\n}'],
  ['settings.gradle.kts', 'include(":a")', ')', ')\ninclude(":b")'],
  ['CMakeLists.txt', CMAKE, 'a.c)', 'a.c b.c)\nadd_executable(u b_test.c)\nadd_test(NAME b COMMAND u)'],
  ['CMakeLists.txt', 'set(TEST_SOURCES a_test.c)', 'a_test.c', 'a_test.c b_test.c'],
  ['meson.build', MESON, "'a.c')", "'a.c', 'b.c')\ntest('b', b)"],
  ['Shop.csproj', CSPROJ, '"1" />', '"2" /><PackageReference Include="Pens" Version="1" />'],
  ['composer.json', COMPOSER, '"1"', '"2"'],
  ['deno.json', '{}', '{}', '{"imports":{"pens":"jsr:pens"}}'],
  ['mix.exs', '[app: :a]', ']', ', deps: [{:pens, "1", only: :test}]]'],
  ['Package.swift', SWIFT, '"A"', '"A", dependencies: ["Pens"]'],
  ['BUILD.bazel', BAZEL, '.go"', '.go", "b_test.go"'],
])('lets ordinary work edit %s: %#', async (path, before, old, replacement) => {
  expect(await settingsOf(path, before, before.replace(old, replacement))).toEqual([]);
});

it("puts back Gradle's settings, and keeps new dependencies and subprojects", async () => {
  const build = await findEdits('build.gradle', 'java {}', "dependencies {\n api 'b:b:1'\n}\ntest.enabled = false");
  const settings = await findEdits('settings.gradle', "include 'a'", "include 'b'");
  expect([...build.restorations, ...settings.restorations].map(({ text }) => text)).toEqual([
    "java {}\ndependencies {\napi 'b:b:1'\n}\n",
    "include 'a'\ninclude 'b'",
  ]);
});

it('notices a new manifest that steers the tests beside it', async () => {
  const { restorations } = await findEdits('pyproject.toml', undefined, '[tool.pytest]\naddopts = ["-k", "none"]\n');
  expect(restorations).toEqual([{ path: 'pyproject.toml', text: expect.not.stringContaining('none') }]);
});

it.each(['jest -c ci/unit.json', 'phpunit --configuration=ci/unit.json'])('follows %s to its settings', async (run) => {
  expect(await settingsOf('ci/unit.json', 'old', 'new', [run])).toEqual(['ci/unit.json']);
});

it.each([
  ['gcc -c src/cart.c', 'src/cart.c'],
  ['pytest -s shop/cart.py', 'shop/cart.py'],
])('takes the source that %s names for no setting', async (run, path) => {
  expect(await settingsOf(path, 'old', 'new', [run])).toEqual([]);
});

it.each([
  ['bundle exec rake test', 'Rakefile', 'old', 'new'],
  ['composer test', 'composer.json', COMPOSER, COMPOSER.replace('phpunit', 'true')],
  ['deno task test', 'deno.json', '{"tasks":{"test":"deno test"}}', '{"tasks":{"test":"true"}}'],
])('takes what %s runs for the commands themselves', async (run, path, before, after) => {
  expect((await findEdits(path, before, after, [run])).commands).toEqual([path]);
});
