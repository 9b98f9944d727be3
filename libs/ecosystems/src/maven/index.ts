import { posix } from 'node:path';
import type { Ecosystem } from '../ecosystem';
import { captures, withoutSpace } from '../formats/patterns';
import { detectMaven } from './detect';
import { runner } from './runner';
import { registries, toolchain } from './toolchain';

const CHECK_PARTS =
  /<(build|profiles|modules|skip\w*|maven\.test\.[\w.]+|test|groups|excludedGroups|packaging|surefire\.[\w.]+)>[^]*?<\/\1>/g;
const DEPENDENCIES = /<dependencies>[^]*?<\/dependencies>/;

function restoreChecks(before: string, after: string): string | undefined {
  const partsOf = (text: string): string => withoutSpace((text.match(CHECK_PARTS) ?? []).join());
  if (partsOf(before) === partsOf(after)) return undefined;
  const [old, now] = [before, after].map((text) => DEPENDENCIES.exec(text.replace(CHECK_PARTS, ''))?.[0]);
  return old && now ? before.replace(old, () => now) : before;
}

function repositoriesIn(pom: string): string[] {
  const used = pom.replace(/<!--.*?-->|<distributionManagement>.*?<\/distributionManagement>/gs, '');
  const repositories = captures(used, /<(?:pluginR|r)epository>(.*?)<\/(?:pluginR|r)epository>/gs);
  return repositories.flatMap((repository) => captures(repository, /<url>\s*([^<\s]+)/g));
}

export const maven: Ecosystem = {
  // After all others that detect commands: its setup reads every file, so each later one would run again for any change.
  order: 100,
  languages: { java: { extensions: ['java'], manifests: ['pom.xml', 'build.gradle'] } },
  frameworks: { spring: 'org.springframework.boot' },
  detection: { manifests: ['pom.xml'], detect: detectMaven, covers: (outer) => outer.has('pom.xml') },
  app: { buildsPages: (root) => root.hasAnywhere('pom.xml') },
  paths: {
    manifests: [/pom\.xml/],
    output: [/target/],
    runnerSettings: [
      /\.mvn\/.+|junit-platform\.properties|testng[^/]*\.(xml|ya?ml)|cucumber\.properties/,
      /META-INF\/services\/org\.(junit|testng)\.[^/]+/,
    ],
  },
  files: [
    {
      name: /pom\.xml/,
      // eslint-disable-next-line no-restricted-syntax -- The XML parser is slow to load, and few commands need it.
      declarations: { merge: async (base, changed) => (await import('./merge-pom')).mergePom(base, changed) },
      dependencies: (text) => captures(text, /<(?:groupId|artifactId)>\s*([\w.-]+)\s*</g),
      restoreChecks,
      registries: repositoriesIn,
    },
  ],
  toolchain,
  registries,
  // It needs no probe, because its setup always downloads plugins.
  caches: {
    home: ['.m2'],
    registry: /^\.m2\/(?!.*-local\.xml$)/,
    // `mvn install` marks what it puts in the local repository.
    ownPackages({ created }) {
      const isNew = new Set(created);
      const marks = created.filter((path) => path.endsWith('/maven-metadata-local.xml'));
      return marks.map((path) => posix.dirname(path)).filter((folder) => isNew.has(folder));
    },
  },
  tests: {
    runners: [runner],
    patterns: { test: /@(Parameterized)?Test\b/, skip: /@(Disabled|Ignore)/ },
    buildFailure: /COMPILATION ERROR/,
  },
};
