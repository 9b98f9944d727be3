import { openProject } from './project';

const coordinates = (name: string): string =>
  `<groupId>shop</groupId><artifactId>${name}</artifactId><version>1</version>`;
const pom = (body: string): string => `<project><modelVersion>4.0.0</modelVersion>${body}</project>`;
const modulePom = (name: string, body = ''): string =>
  pom(`<parent>${coordinates('shop')}</parent>${coordinates(name)}${body}`);
const test = (name: string, body: string): string => `import org.junit.*; public class ${name} { ${body} }`;
const [CART, TAX, EXIT] = [
  'cart/src/test/java/CartTest.java',
  'tax/src/test/java/TaxTest.java',
  'tax/src/test/java/ExitTest.java',
];

/** One project for both tools, so that Gradle finds JUnit where Maven's setup left it. */
const { check, shell } = openProject(
  {
    'pom.xml': pom(`${coordinates('shop')}<packaging>pom</packaging>
      <modules><module>cart</module><module>tax</module></modules>
      <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
      <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>
      <build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.2</version></plugin></plugins></build>`),
    'cart/pom.xml': modulePom('cart'),
    'tax/pom.xml': modulePom('tax', `<dependencies><dependency>${coordinates('cart')}</dependency></dependencies>`),
    mvnw: '#!/bin/sh\nexec "$(readlink -f "$(command -v mvn)")" "$@"\n',
    'settings.gradle': "include 'cart', 'tax'",
    'build.gradle': `subprojects {
      apply plugin: 'java'
      repositories { mavenLocal() }
      dependencies { testImplementation 'junit:junit:4.13.2' }
      test { failFast = true }
    }`,
    [CART]: test(
      'CartTest',
      `@Test public void totals() { Assert.fail("wrong total"); }
       @Test public void adds() {}
       @Test @Ignore public void later() {}`,
    ),
    [TAX]: test('TaxTest', '@Test public void rounds() {}'),
  },
  ['mvn --batch-mode --quiet test -Dtest=TaxTest -Dsurefire.failIfNoSpecifiedTests=false'],
  { gradle: '9.3' },
);

describe.each([
  ['./mvnw --batch-mode test', (module: string) => `${module}:surefire`],
  ['gradle --offline test', (module: string) => `:${module}:test`],
])('%s', (command, placeOf) => {
  it('names each test, also behind a module with a red one, and then narrows to a class that exits with 0', async () => {
    const all = await check(command);
    expect(all.listed).toEqual([
      `failed ${placeOf('cart')}::CartTest > totals`,
      `passed ${placeOf('cart')}::CartTest > adds`,
      `passed ${placeOf('tax')}::TaxTest > rounds`,
      `skipped ${placeOf('cart')}::CartTest > later`,
    ]);
    expect(all).toMatchObject({ exitCode: 1, broken: [], isPartial: false });
    expect(all.named('totals')).toMatchObject([{ file: CART, message: expect.stringContaining('wrong total') }]);

    const exits = test('ExitTest', '@Test public void exits() { System.exit(0); }');
    await shell(`echo '${exits}' >${EXIT}`);
    const narrowed = await check(command, { onlyNames: ['exits'] });
    await shell(`rm ${EXIT} tax/target/test-classes/ExitTest.class -f`);
    expect(narrowed.listed.filter((line) => !/^failed .*exits$/.test(line))).toEqual([]);
    expect(narrowed).toMatchObject({ broken: [{ file: EXIT }], isPartial: true });
  }, 600_000);
});
