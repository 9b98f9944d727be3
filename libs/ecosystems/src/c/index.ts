import type { Ecosystem } from '../ecosystem';
import { restoreStatements } from '../formats/restorers';

const restoreCmake = restoreStatements({
  comment: /#\[\[[^]*?(\]\]|$)|#.*/g,
  runs: /\b(add_subdirectory|enable_testing|include|\w*_tests?)\s*\([^()]*\)|(?<![\w/.-])(?=[\w/.-]*test)[\w/.-]+\.c\w*/gi,
  skips:
    /\b(set_tests_properties|return)\s*\([^()]*\)|\b(if|option|set_property)\s*\((?=[^()]*test|\s*(0|false|off|no)\s*\))[^()]*\)|\b(BUILD_TEST\w*|\w*CTEST_\w+|\w*NDEBUG)\b[^()]*|\b(REMOVE_ITEM|EXCLUDE)\b[^()]*/gi,
});

const restoreMeson = restoreStatements({
  comment: /#.*/g,
  runs: /\b(test|subdir)\s*\(([^()]|\([^()]*\))*\)|'[\w/.-]*test[\w/.-]*'/g,
  skips: /\b(add_test_setup|subdir_done|disabler)\s*\([^()]*\)|\bif\s+false\b|^[ \t]*(el)?if\b.*test.*|\bb_ndebug.*/gm,
});

export const c: Ecosystem = {
  order: 160,
  languages: { c: { extensions: ['c'] }, cpp: { extensions: ['cc', 'cpp', 'cxx'] } },
  paths: {
    runnerSettings: [
      /CTest(Config|Custom|Testfile)\.cmake(\.in)?|CMake(User)?Presets\.json|meson(_options\.txt|\.options)/,
    ],
  },
  files: [
    { name: /CMakeLists\.txt/, restoreChecks: restoreCmake },
    { name: /meson\.build/, restoreChecks: restoreMeson },
  ],
};
