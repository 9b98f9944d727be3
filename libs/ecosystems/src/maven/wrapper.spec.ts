import { wrap } from '../../test/tool-call';
import { wrapMaven } from './wrapper';

const POM = '<modelVersion>4.0.0</modelVersion>';
const files = { 'pom.xml': POM, 'src/test/java/shop/CartTest.java': 'class CartTest { void adds() {} }' };
const report = (body: string): Record<string, string> => ({
  'target/surefire-reports/TEST-shop.CartTest.xml': `<testsuite name="shop.CartTest">${body}</testsuite>`,
});
const GREEN = report('<testcase classname="shop.CartTest" name="adds"/>');
const RED = report(
  `<testcase classname="shop.CartTest" name="adds"><failure><![CDATA[wrong total${'x'.repeat(9000)}]]></failure></testcase>`,
);
const OVERLOOK = '-Dmaven.test.failure.ignore=true';

it('reads no report that an earlier run left', async () => {
  const { entries } = await wrap(wrapMaven, 'mvn test', { files: { ...files, ...GREEN } });
  expect(entries.map(({ event }) => event)).toEqual(['start', 'end']);
});

it.each(['mvn compile', 'mvn install -DskipTests'])('leaves `%s` untouched', async (command) => {
  expect(await wrap(wrapMaven, command)).toMatchObject({ exitCode: undefined, entries: [], started: [] });
});

it('fails for the red test that it had Maven overlook', async () => {
  expect(await wrap(wrapMaven, 'mvn test', { files, writes: RED })).toMatchObject({
    exitCode: 1,
    started: [`mvn test --fail-at-end ${OVERLOOK}`],
    tests: ['failed .:surefire::shop.CartTest > adds'],
    entries: [{}, { file: 'src/test/java/shop/CartTest.java', message: expect.stringMatching(/^wrong total/) }, {}],
  });
});

it.each(['<testFailureIgnore>true</testFailureIgnore>', '<artifactId>scalatest-maven-plugin</artifactId>'])(
  "leaves the exit code to Maven's own judgement with %s",
  async (setting) => {
    const result = await wrap(wrapMaven, 'mvn test', { files: { 'pom.xml': POM + setting }, writes: RED });
    expect(result).toMatchObject({ exitCode: 0, started: ['mvn test --fail-at-end'] });
  },
);

it('asks again for the exit code where an inherited plugin may have overlooked red tests', async () => {
  const output = '[INFO] --- scalatest:2.2.0:test (test) @ shop ---';
  const { exitCode, started } = await wrap(wrapMaven, 'mvn -q test', { files, output, exitCodes: [0, 1] });
  expect([exitCode, started[1]]).toEqual([1, 'mvn test --fail-at-end']);
});

it.each([
  [
    '[ERROR] Failed to execute goal org.apache.maven.plugins:maven-checkstyle-plugin:3.6.0:check (default) on project shop: 1 violation',
    { name: 'maven-checkstyle-plugin:check in shop' },
  ],
  [
    `[ERROR] /repo/src/Cart.java:[4,38] cannot find symbol
[ERROR] Failed to execute goal org.apache.maven.plugins:maven-compiler-plugin:3.1:compile (default-compile) on project shop: Compilation failure`,
    { file: 'src/Cart.java', message: '/repo/src/Cart.java:[4,38] cannot find symbol' },
  ],
])('calls broken what fails beside a red test: %#', async (output, broken) => {
  const result = await wrap(wrapMaven, 'mvn verify', { files, output, writes: RED, exitCodes: [1] });
  expect(result.broken).toMatchObject([broken]);
});

it.each([
  ['a method', { names: ['adds'] }, ' -Dtest=CartTest -Dit.test=NoSuchClass '],
  ['an integration test', { files: ['src/test/java/CartIT.java'] }, ' -Dtest=NoSuchClass -Dit.test=CartIT '],
  ["another runner's file", { files: ['cart.test.js'] }, ' -Dtest=NoSuchClass -Dit.test=NoSuchClass '],
  ['a class that the POM may not include', { files: ['src/test/java/CartCheck.java'] }, `-at-end ${OVERLOOK}`],
])('narrows to %s as far as is safe', async (_, only, options) => {
  expect((await wrap(wrapMaven, 'mvn verify', { files, only })).started[0]).toContain(options);
});
