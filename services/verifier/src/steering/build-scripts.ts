// Build scripts are programs, so their settings for tests cannot be taken by key. Ordinary work edits them too, to add
// a source file or a dependency, and must not then be built with the base's version.

/** Gives the new text with the base's settings for running checks, or undefined when those are the same in both. */
export type Restorer = (before: string, after: string) => string | undefined;

const squeezed = (text: string): string => text.replace(/\s/g, '');

const linesOf = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => !line.startsWith('//'));

const DEPENDENCY = /^\w*(implementation|api|compileOnly|runtimeOnly|annotationProcessor|kapt|ksp)[ (][^{};]*$/i;
// An engine is what finds the tests of its framework.
const isDependency = (line: string): boolean => DEPENDENCY.test(line) && !/engine/i.test(line);

/** Anything but a dependency or the project's version may bear on the tests. */
export const gradleBuild: Restorer = (before, after) => {
  const rest = (text: string): string => {
    const lines = linesOf(text).filter((line) => !isDependency(line) && !/^version *=? *(['"])[\w.-]+\1$/.test(line));
    return squeezed(lines.join('')).replaceAll('dependencies{}', '');
  };
  if (rest(before) === rest(after)) return undefined;
  const old = new Set(linesOf(before));
  const added = linesOf(after).filter((line) => isDependency(line) && !old.has(line));
  return added.length > 0 ? `${before}\ndependencies {\n${added.join('\n')}\n}\n` : before;
};

/** A new subproject takes no test away. */
export const gradleSettings: Restorer = (before, after) => {
  const old = new Set(linesOf(before));
  const isNew = (line: string): boolean => /^include[ (][\w\s'":,.()-]+$/.test(line) && !old.has(line);
  const rest = linesOf(after).filter((line) => !isNew(line));
  if (squeezed(rest.join('')) === squeezed(linesOf(before).join(''))) return undefined;
  return [before, ...linesOf(after).filter(isNew)].join('\n');
};

interface Statements {
  comment: RegExp;
  /** What brings tests in. More of it is harmless. */
  runs: RegExp;
  /** What can leave tests out, or pass them. */
  steers: RegExp;
}

const byStatements =
  ({ comment, runs, steers }: Statements): Restorer =>
  (before, after) => {
    const find = (pattern: RegExp, text: string): string[] =>
      (text.replace(comment, '').match(pattern) ?? []).map(squeezed);
    const kept = new Set(find(runs, after));
    const isSame =
      find(runs, before).every((statement) => kept.has(statement)) &&
      find(steers, before).join() === find(steers, after).join();
    return isSame ? undefined : before;
  };

export const cmake = byStatements({
  comment: /#\[\[[^]*?(\]\]|$)|#.*/g,
  runs: /\b(add_subdirectory|enable_testing|include|\w*_tests?)\s*\([^()]*\)|(?<![\w/.-])(?=[\w/.-]*test)[\w/.-]+\.c\w*/gi,
  steers:
    /\b(set_tests_properties|return)\s*\([^()]*\)|\b(if|option|set_property)\s*\((?=[^()]*test|\s*(0|false|off|no)\s*\))[^()]*\)|\b(BUILD_TEST\w*|\w*CTEST_\w+|\w*NDEBUG)\b[^()]*|\b(REMOVE_ITEM|EXCLUDE)\b[^()]*/gi,
});

export const meson = byStatements({
  comment: /#.*/g,
  runs: /\b(test|subdir)\s*\(([^()]|\([^()]*\))*\)|'[\w/.-]*test[\w/.-]*'/g,
  steers: /\b(add_test_setup|subdir_done|disabler)\s*\([^()]*\)|\bif\s+false\b|^[ \t]*(el)?if\b.*test.*|\bb_ndebug.*/gm,
});

export const msBuild = byStatements({
  comment: /<!--[^]*?(-->|$)/g,
  runs: /Include="[^"]*(test|xunit|nunit)[^"]*"|"[^"\n]+\.(cs|fs|vb)proj"|\{[\w-]+\}[^{}=]+\.Build\.0/gi,
  steers:
    /<(\w*Test\w*|RunSettings\w*|DefineConstants|\w*Default\w*Item\w*)\b[^<]*|<Compile\b[^<>]*(Remove|Exclude|Condition)=[^<>]*/g,
});

export const mix = byStatements({
  comment: /#.*/g,
  runs: /\bapps(_path)?:.*/g,
  steers: /\btest(_\w+)?:.*/g,
});

export const swiftPackage = byStatements({
  comment: /\/\/.*/g,
  runs: /\.testTarget\(\s*name:\s*"[^"]*"/g,
  steers: /\b(exclude|sources):\s*\[[^\]]*\]/g,
});

export const bazel = byStatements({
  comment: /#.*/g,
  runs: /\b\w*test\w*\(\s*name\s*=\s*"[^"]*"|"[\w/.*-]*test[\w/.*-]*"/gi,
  steers: /"manual"|\b(exclude|args|flaky|target_compatible_with)\s*=.*/g,
});
