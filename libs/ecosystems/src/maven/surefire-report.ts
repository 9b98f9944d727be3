import { eachJunitCase } from '../reports/junit';
import type { ReportFile } from '../reports/runner';
import type { TestCase } from '../reports/test-report';

const [CDATA_START, CDATA_END] = ['<![CDATA[', ']]>'];
const KEPT_CHARACTERS = 8000;
/** The frames of test frameworks, and of the reflection by which they call a test. */
const FOREIGN_FRAME = /\n\s+at (java\.base\/|(org\.(junit|testng|apache\.maven)|junit|sun|java)\.).*/g;

export interface SurefireCase extends Pick<TestCase, 'status' | 'message'> {
  /** The class that Surefire ran, which is the outer one of a nested class. */
  suite: string;
  className: string;
  /** Empty for the failure of a whole class. */
  method: string;
}

/** A report holds all that its tests printed, which may be more than the XML parser can hold in one piece. */
function withShortSections(file: ReportFile): ReportFile {
  async function* chunks(): AsyncGenerator<string> {
    let [rest, room, isInside] = ['', Infinity, false];
    for await (const chunk of file.chunks()) {
      for (rest += chunk; ; isInside = !isInside) {
        const mark = isInside ? CDATA_END : CDATA_START;
        const at = rest.indexOf(mark);
        // The end of a chunk may be the start of a mark.
        const length = at === -1 ? Math.max(0, rest.length - mark.length) : at;
        yield rest.slice(0, Math.min(length, room));
        [rest, room] = [rest.slice(length), Math.max(0, room - length)];
        if (at === -1) break;
        yield mark;
        [rest, room] = [rest.slice(mark.length), isInside ? Infinity : KEPT_CHARACTERS];
      }
    }
    yield rest;
  }
  return { path: file.path, chunks };
}

/** Surefire and Failsafe write one such file for each class, when it has ended. */
export function eachSurefireCase(file: ReportFile, take: (found: SurefireCase) => void): Promise<void> {
  return eachJunitCase(withShortSections(file), ({ attributes: { name = '', classname }, suites, status, message }) => {
    const suite = suites.at(-1)?.name ?? '';
    const className = classname || suite;
    const method = name === className ? '' : name;
    take({ suite, className, method, status, message: message.replace(FOREIGN_FRAME, '').slice(0, KEPT_CHARACTERS) });
  });
}
