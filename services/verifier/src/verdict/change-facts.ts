import { inSourceTestPatterns, USUAL_TEST_PATTERNS, type TestCase } from '@andon/ecosystems';
import type { PathTest } from '@andon/guards';
import { mentions } from './names';

/** A file that the change touches. A side that lacks it has no text. */
export interface FileVersions {
  path: string;
  /** The same as `path`, unless the file has moved. */
  previousPath: string;
  before?: string;
  after?: string;
  isBinary?: boolean;
}

/** All that the verdict knows, apart from the results. */
export interface ChangeFacts {
  files: readonly FileVersions[];
  basePaths: readonly string[];
  /** The base's text of each file that has a test in doubt. */
  baseTexts: ReadonlyMap<string, string>;
  isTest: PathTest;
  /** The files for which the plan has a step. */
  explained: readonly string[];
  mustPass: readonly string[];
  /** Set when the change alters how checks run. A person may have allowed that. */
  settings?: 'altered' | 'allowed';
}

/** The touched files that held this test of the base. Where its runner names no file, or a built one, its name tells. */
export const homesOf = (test: TestCase, { files, isTest, baseTexts }: ChangeFacts): FileVersions[] =>
  files.filter(({ previousPath, before }) =>
    previousPath === test.file || baseTexts.has(test.file ?? '')
      ? previousPath === test.file
      : (isTest(previousPath) || inSourceTestPatterns(previousPath)) && mentions(before ?? '', test),
  );

/** By its old name: git takes a deleted test file and a like new one for a move. */
export const isExplained = ({ previousPath }: FileVersions, { explained }: ChangeFacts): boolean =>
  explained.includes(previousPath);

export const declaresTest = (path: string, line: string): boolean =>
  (inSourceTestPatterns(path) ?? USUAL_TEST_PATTERNS).test.test(line);

export const countDeclared = (path: string, text = ''): number =>
  text.split('\n').filter((line) => declaresTest(path, line)).length;
