import type { Ecosystem } from '../ecosystem';
import { captures, withoutSpace } from '../formats/patterns';
import type { Restorer } from '../formats/restorers';
import { jvmOptions } from '../maven/jvm-network';
import { runner } from './runner';

const linesOf = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => !line.startsWith('//'));

const DEPENDENCY = /^\w*(implementation|api|compileOnly|runtimeOnly|annotationProcessor|kapt|ksp)[ (][^{};]*$/i;
// An engine is what finds the tests of its framework.
const isDependency = (line: string): boolean => DEPENDENCY.test(line) && !/engine/i.test(line);

/** Anything but a dependency or the project's version may bear on the tests. */
const restoreBuild: Restorer = (before, after) => {
  const rest = (text: string): string => {
    const lines = linesOf(text).filter((line) => !isDependency(line) && !/^version *=? *(['"])[\w.-]+\1$/.test(line));
    return withoutSpace(lines.join('')).replaceAll('dependencies{}', '');
  };
  if (rest(before) === rest(after)) return undefined;
  const old = new Set(linesOf(before));
  const added = linesOf(after).filter((line) => isDependency(line) && !old.has(line));
  return added.length > 0 ? `${before}\ndependencies {\n${added.join('\n')}\n}\n` : before;
};

/** A new subproject takes no test away. */
const restoreSettings: Restorer = (before, after) => {
  const old = new Set(linesOf(before));
  const isNew = (line: string): boolean => /^include[ (][\w\s'":,.()-]+$/.test(line) && !old.has(line);
  const rest = linesOf(after).filter((line) => !isNew(line));
  if (withoutSpace(rest.join('')) === withoutSpace(linesOf(before).join(''))) return undefined;
  return [before, ...linesOf(after).filter(isNew)].join('\n');
};

/** Plugins' ids, and both halves of each `group:artifact`. */
const dependencies = (text: string): string[] =>
  captures(text, /^[ \t]*\w+[ \t(]+(?:platform\()?['"]([\w.-]+(?::[\w.-]+)?)/gm).flatMap((name) => name.split(':'));

export const gradle: Ecosystem = {
  order: 110,
  languages: { kotlin: { extensions: ['kt'], manifests: ['build.gradle.kts'] } },
  paths: {
    manifests: [/(build|settings)\.gradle(\.kts)?/],
    generated: [/\.gradle/],
    runnerSettings: [
      /(kotest|gradle|gradle-wrapper)\.properties/,
      /(?!(build|settings)\.gradle)[^/]+\.(gradle(\.kts)?|sbt)|(buildSrc|build-logic)\/.+|\.sbtopts/,
    ],
  },
  files: [
    { name: /build\.gradle(\.kts)?/, dependencies, restoreChecks: restoreBuild },
    { name: /settings\.gradle(\.kts)?/, restoreChecks: restoreSettings },
  ],
  toolchain: { programs: ['gradle'] },
  registries: { useProxy: (proxy) => ({ options: { GRADLE_OPTS: jvmOptions(proxy) } }) },
  caches: { home: ['.gradle'] },
  tests: { runners: [runner] },
};
