import type { Commands, ProjectFiles } from '../detection/project-files';
import { shellWord } from '../formats/shell';

export function detectMaven(project: ProjectFiles): Commands | undefined {
  if (!project.has('pom.xml')) return undefined;
  const wrapped = project.has('mvnw') && project.has('.mvn/wrapper/maven-wrapper.properties');
  const mvn = `${wrapped ? 'sh ./mvnw' : 'mvn'} --batch-mode`;

  // Maven fetches plugins, and Surefire its test provider, only at the moment of use, and `dependency:go-offline`
  // misses them. So setup rehearses the tests, on a copy to leave no classes behind. That they fail is not its concern.
  const tolerant = '-Dmaven.test.failure.ignore -Dmaven.compiler.failOnError=false';
  // The whole repository is copied, since a parent POM or test data may lie outside the project's folder.
  const { folder } = project;
  const root = folder.replace(/[^/]+/g, (name) => (name === '.' ? name : '..'));
  const [inCopy, mark] =
    folder === '.' ? ['', ''] : [`/${shellWord(folder)}`, shellWord(`-${encodeURIComponent(folder)}`)];
  const onCopy = `copy=$(mktemp -d) && cp -R ${root === '.' ? root : `${root}/.`} "$copy" && cd "$copy"${inCopy} && ${mvn} --no-transfer-progress ${tolerant} test`;
  // Setup runs again for a change to any file that it read, and a second rehearsal would only double the tests' time.
  const rehearsal = `test -e ~/.m2/rehearsed${mark} || (${onCopy} && touch ~/.m2/rehearsed${mark})`;
  return {
    language: 'Java',
    setup: [...(wrapped ? [`${mvn} --version`] : []), rehearsal],
    verify: project.files.some((file) => /\.(java|kt|scala|groovy)$/.test(file)) ? [`${mvn} --offline test`] : [],
  };
}
