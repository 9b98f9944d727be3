import { z } from 'zod';
import { eachLine } from './lines';
import { type ReportBuilder, UnreadableReportError } from './report-builder';
import type { ReportFile, RunnerContext } from './runner';
import type { TestCase } from './test-report';

/** For a runner whose tests are not told apart by file and name. */
const id = z.string().optional();
const file = z.string().nullish();
const message = z.string().nullish();

/** A hook appends these to a file as they happen, one JSON object on a line, so a crash keeps what ran. */
const entrySchema = z.discriminatedUnion('event', [
  /** `file` is set where the process runs that file alone, and `isolates` where the runner keeps files apart. */
  z.object({ event: z.literal('start'), runner: z.string().max(40), file, isolates: z.boolean().optional() }),
  /** What is to blame if the journal ends here. */
  z.object({ event: z.literal('enter'), name: z.string().nullish(), file }),
  z.object({ event: z.enum(['passed', 'failed', 'skipped']), id, name: z.string(), file, message }),
  z.object({ event: z.literal('broken'), name: z.string().nullish(), file, message: z.string() }),
  z.object({ event: z.literal('end'), isPartial: z.boolean().optional() }),
]);
export type JournalEntry = z.infer<typeof entrySchema>;

/** What a hook finds in its `request.json`. */
export interface HookRequest {
  root: string;
  output: string;
  /** As in `Selection`, with only this hook's tests. */
  only?: { tests: Pick<TestCase, 'id' | 'name' | 'file'>[]; files: readonly string[]; names: readonly string[] };
}

export function hookRequest({ root, output, only }: RunnerContext, runners: readonly string[]): string {
  const tests = only?.tests.flatMap(({ runner, id, name, file }) =>
    runners.includes(runner) ? { id, name, file } : [],
  );
  return JSON.stringify({ root, output, only: only && tests && { ...only, tests } } satisfies HookRequest);
}

function entryOf(line: string): JournalEntry {
  try {
    return entrySchema.parse(JSON.parse(line));
  } catch {
    throw new UnreadableReportError('A record of test results is damaged, so the rest of it was not read.');
  }
}

async function readJournal(journal: ReportFile, report: ReportBuilder): Promise<void> {
  let start: Extract<JournalEntry, { event: 'start' }> | undefined;
  let entered: Extract<JournalEntry, { event: 'enter' }> | undefined;
  let hasEnded = false;
  await eachLine(journal, (line) => {
    const entry = entryOf(line);
    if (entry.event === 'start') [start] = [entry, report.start()];
    else if (entry.event === 'enter') entered = entry;
    else if (entry.event === 'end') {
      hasEnded = true;
      if (entry.isPartial) report.markPartial();
    } else if (start) {
      const [{ runner }, file] = [start, entry.file ?? start.file ?? undefined];
      const found = { runner, file, name: entry.name ?? file ?? runner, message: entry.message ?? '' };
      if (entry.event === 'broken') report.addBroken(found);
      else
        report.add({
          ...found,
          id: entry.id,
          status: entry.event,
          isIsolated: Boolean(start.isolates ?? start.file) || undefined,
        });
      if (entry.name === entered?.name) entered = undefined;
    }
  });
  if (hasEnded || !start) return;
  const file = entered?.file ?? start.file ?? undefined;
  const when = entered?.name ? `during the test "${entered.name}"` : 'before its tests had finished';
  const message = `The process ended ${when}, as after a call to exit, a crash or a signal.`;
  report.addBroken({ name: file ?? start.runner, file, runner: start.runner, message });
  report.markPartial();
}

/** A journal's name starts with the time at which its process began, so equal names are numbered in the order run. */
export async function readJournals(journals: readonly ReportFile[], report: ReportBuilder): Promise<void> {
  for (const journal of journals) await readJournal(journal, report);
}
