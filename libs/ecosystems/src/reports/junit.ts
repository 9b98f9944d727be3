import { Parser } from 'htmlparser2';
import { MESSAGE_CHARACTERS, type ReportBuilder, UnreadableReportError } from './report-builder';
import type { ReportFile } from './runner';
import type { TestCase } from './test-report';

const MOST_DEPTH = 100;
/** The parser holds a tag, a comment or a CDATA section until its end. */
const PIECE_CHARACTERS = 64 * 2 ** 20;
const STATUSES = new Map<string, TestCase['status']>([
  ['failure', 'failed'],
  ['error', 'failed'],
  ['skipped', 'skipped'],
]);

export interface JunitCase {
  /** Of the `testcase` element. */
  attributes: Record<string, string | undefined>;
  /** The attributes of the `testsuite` elements around it, from the outermost. */
  suites: Record<string, string | undefined>[];
  status: TestCase['status'];
  message: string;
}

/** Streams the file's test cases. The parser knows no DTD, so it expands no entity that the file defines. */
export async function eachJunitCase(file: ReportFile, take: (found: JunitCase) => void): Promise<void> {
  const suites: JunitCase['suites'] = [];
  const open: string[] = [];
  let current: JunitCase | undefined;
  let [summary, text, held, hasRoot] = ['', '', 0, false];
  const refuse = (why: string): never => {
    throw new UnreadableReportError(`${file.path} ${why}.`);
  };
  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        held = 0;
        if (open.push(tag) > MOST_DEPTH) refuse(`nests more than ${MOST_DEPTH} elements`);
        if (open.length === 1 && !/^testsuites?$/.test(tag)) refuse('is XML, but not a JUnit report');
        hasRoot = true;
        if (tag === 'testsuite') suites.push(attributes);
        if (tag === 'testcase') {
          // GoogleTest and CTest mark a test that is switched off in this way alone.
          const status = /^(notrun|disabled|skipped)$/.test(attributes.status ?? '') ? 'skipped' : 'passed';
          current = { attributes, suites: [...suites], status, message: '' };
        }
        if (STATUSES.has(tag)) [summary, text] = [attributes.message ?? '', ''];
      },
      ontext(more) {
        held = 0;
        if (STATUSES.has(open.at(-1) ?? '') && text.length < 2 * MESSAGE_CHARACTERS) text += more;
      },
      onclosetag(tag) {
        open.pop();
        const status = STATUSES.get(tag);
        if (status) {
          const message = text.includes(summary) ? text : `${summary}\n${text}`;
          // Outside a test case, it is the failure of a suite's own hook.
          if (!current && status === 'failed') take({ attributes: {}, suites: [...suites], status, message });
          else if (current && current.status !== 'failed') Object.assign(current, { status, message });
        }
        if (tag === 'testsuite') suites.pop();
        if (tag !== 'testcase' || !current) return;
        take(current);
        current = undefined;
      },
    },
    { xmlMode: true },
  );
  for await (const chunk of file.chunks()) {
    if ((held += chunk.length) > PIECE_CHARACTERS) refuse('has a single piece of text of over 64 MB');
    parser.write(chunk);
  }
  // The parser is never ended, as it would close what is open, and a test that was cut off would pass.
  if (!hasRoot || open.length > 0) refuse('ends before its XML does');
}

/** For a runner that Andon knows nothing else about. `fileOf` gives a path from the root of the repository. */
export function readJunit(
  file: ReportFile,
  report: ReportBuilder,
  fileOf: (path: string) => string | undefined,
): Promise<void> {
  report.start();
  return eachJunitCase(file, ({ attributes, suites, status, message }) => {
    const { name: own = '', classname } = attributes;
    const path = attributes.file ?? suites.at(-1)?.file;
    const group = classname || suites.at(-1)?.name || '';
    const shown = group.startsWith('/') ? fileOf(group) : group;
    const name = !shown || own.startsWith(shown) ? own : [shown, own].filter(Boolean).join(' > ');
    report.add({ name, file: path && fileOf(path), runner: 'junit', status, message });
  });
}
