import { Parser, type Result } from 'tap-parser';
import { eachLine } from './lines';
import { type ReportBuilder, UnreadableReportError } from './report-builder';
import type { ReportFile } from './runner';
import type { TestCase } from './test-report';

/** The parser keeps much of what it reads, and takes a level of the stack for each level of subtests. */
const MOST_CHARACTERS = 32 * 2 ** 20;
const TOO_DEEP = /^ {400}/;
const COMMENT_LINES = 100;

interface Point {
  path: string[];
  status: TestCase['status'];
  notes: string[];
}

function pointOf({ ok, name, id, skip, todo, diag }: Result): Point {
  const path = [name || `test ${id}`];
  const reason = skip || todo;
  if (reason) return { path, status: 'skipped', notes: reason === true ? [] : [reason] };
  if (ok) return { path, status: 'passed', notes: [] };
  const details = typeof diag === 'object' ? Object.entries((diag ?? {}) as object) : [['message', diag]];
  const notes = details.flatMap(([key, value]) => (typeof value === 'object' ? [] : `${key}: ${String(value)}`));
  return { path, status: 'failed', notes };
}

/** Gathers one level. A point that closes subtests counts only if it has a failure which they do not explain. */
function pointsOf(parser: Parser): Point[] {
  const points: Point[] = [];
  let inner: Point[] = [];
  const takeInner = (name: string): void => {
    for (const point of inner) points.push({ ...point, path: [name, ...point.path] });
    inner = [];
  };
  let child: Parser | undefined;
  parser.on('child', (started: Parser) => void ([child, inner] = [started, pointsOf(started)]));
  parser.on('assert', (result: Result) => {
    const own = pointOf(result);
    const isExplained = own.status === 'failed' ? inner.some(({ status }) => status === 'failed') : inner.length > 0;
    takeInner(own.path.join());
    if (!isExplained) points.push(own);
  });
  parser.on('comment', (line: string) => {
    const last = points.at(-1);
    if (last?.status === 'failed' && last.notes.length < COMMENT_LINES && !line.startsWith('# Subtest'))
      last.notes.push(line.replace(/^# ?/, '').trimEnd());
  });
  parser.on('complete', () => takeInner(child?.name ?? ''));
  return points;
}

export async function readTap(file: ReportFile, report: ReportBuilder): Promise<void> {
  const parser = new Parser();
  const points = pointsOf(parser);
  let [characters, isTap] = [0, false];
  await eachLine(file, (line) => {
    if ((characters += line.length + 1) > MOST_CHARACTERS)
      throw new UnreadableReportError(`${file.path} is over 32 MB, which is the most that Andon reads of TAP.`);
    isTap ||= /^(TAP version \d|1\.\.\d|(not )?ok\b)/.test(line);
    // The parser never gets past a line that has one of these characters.
    if (!TOO_DEEP.test(line)) parser.write(`${line.replace(/[\r\u2028\u2029]/g, ' ')}\n`);
  });
  if (!isTap) throw new UnreadableReportError(`${file.path} is neither JUnit XML nor TAP.`);
  const hasPlan = parser.planStart !== -1;
  parser.end();
  report.start();
  for (const { path, status, notes } of points)
    report.add({ name: path.join(' > '), runner: 'tap', status, message: notes.join('\n') });
  if (parser.bailedOut) throw new UnreadableReportError(`${file.path} ends with "Bail out! ${reasonOf(parser)}".`);
  if (!hasPlan || parser.count !== parser.planEnd - parser.planStart + 1)
    throw new UnreadableReportError(`${file.path} has no plan, or not as many tests as its plan says.`);
}

const reasonOf = ({ bailedOut }: Parser): string => (typeof bailedOut === 'string' ? bailedOut.slice(0, 200) : '');
