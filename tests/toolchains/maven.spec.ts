import { workspaceFixture } from '@andon/testing';

const FILES = {
  'pom.xml': `<project>
    <modelVersion>4.0.0</modelVersion><groupId>example</groupId><artifactId>sum</artifactId><version>1</version>
    <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
  </project>`,
  'src/main/java/Sum.java': 'public class Sum { public static void main(String[] a) { System.out.print(1 + 1); } }',
};

it("builds offline, and keeps neither the base's classes nor its installed jar", async () => {
  const { edit, verify, changed } = await workspaceFixture(FILES, { setup: ['mvn --batch-mode --quiet install'] });
  const change = await edit("sed -i 's/1 + 1/1 - 1/' src/main/java/Sum.java");
  expect(await changed(change)).toEqual(['modified src/main/java/Sum.java']);
  const run = 'java -cp target/classes Sum; java -cp ~/.m2/repository/example/sum/1/sum-1.jar Sum';
  expect((await verify(run)).stdout).toBe('22');
  expect((await verify(run, change)).stdout).toBe('00');
}, 600_000);
