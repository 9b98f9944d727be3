import { stripVTControlCharacters } from 'node:util';
import type { BrokenSuite, TestCase, TestReport } from './test-report';

export const MOST_TESTS = 200_000;
export const MESSAGE_CHARACTERS = 4000;
const NAME_CHARACTERS = 1000;
/** Once all messages together are this long, later ones are short. */
const ALL_MESSAGES_CHARACTERS = 8_000_000;
const SHORT_MESSAGE_CHARACTERS = 100;
const ALL_NAMES_CHARACTERS = 64_000_000;

/** A report that cannot be read to its end. The message is a sentence for the user. */
export class UnreadableReportError extends Error {}

/** A slice would keep all of the longer text in memory. The copy also has no half of a surrogate pair. */
const copyOf = (text: string): string => new TextDecoder().decode(new TextEncoder().encode(text));

/** Keeps the end too, where some languages name the error. */
function shortened(text: string, most: number): string {
  if (text.length <= most) return copyOf(text);
  const tail = Math.floor(most / 3);
  return copyOf(`${text.slice(0, most - tail - 1)}…${text.slice(-tail)}`);
}

/** Collects what the runners of one command reported, within bounds. */
export class ReportBuilder {
  /** Unset until a runner is known to have started. */
  report?: TestReport;
  private readonly ids = new Map<string, number>();
  private messageCharacters = 0;
  private nameCharacters = 0;

  start(): TestReport {
    return (this.report ??= { tests: [], broken: [], isPartial: false });
  }

  /** The id is `file::name` unless one is given. One that is taken gets a number, in the order of the calls. */
  add({ id, name, file, runner, status, message, isIsolated }: Omit<TestCase, 'id'> & { id?: string }): void {
    const place = this.placeOf(name, file);
    const usual = place.file === undefined ? place.name : `${place.file}::${place.name}`;
    const unique = this.unique(id === undefined ? usual : shortened(id, 2 * NAME_CHARACTERS));
    const why = message && status !== 'passed' ? { message: this.messageOf(message) } : {};
    this.start().tests.push({ id: unique, ...place, runner, status, ...why, ...(isIsolated && { isIsolated }) });
  }

  addBroken({ name, file, runner, message }: BrokenSuite): void {
    this.start().broken.push({ ...this.placeOf(name, file), runner, message: this.messageOf(message) });
  }

  markPartial(): void {
    this.start().isPartial = true;
  }

  /** Runs a reader. What it could not read is recorded as a broken suite, and what it had read is kept. */
  async reading(source: Pick<BrokenSuite, 'name' | 'runner'>, read: () => Promise<void>): Promise<void> {
    try {
      await read();
    } catch (error) {
      if (!(error instanceof UnreadableReportError)) throw error;
      this.start().broken.push({ ...source, message: error.message });
      this.markPartial();
    }
  }

  private placeOf(name: string, file: string | undefined): { name: string; file?: string } {
    const { tests, broken } = this.start();
    if (tests.length + broken.length >= MOST_TESTS || this.nameCharacters > ALL_NAMES_CHARACTERS)
      throw new UnreadableReportError(`Andon reads at most ${MOST_TESTS} tests of one command, and 64 MB of names.`);
    const place = { name: shortened(name, NAME_CHARACTERS), ...(file && { file: shortened(file, NAME_CHARACTERS) }) };
    this.nameCharacters += place.name.length + (place.file?.length ?? 0);
    return place;
  }

  private unique(wanted: string): string {
    let [id, count] = [wanted, this.ids.get(wanted) ?? 1];
    while (this.ids.has(id)) id = `${wanted} #${++count}`;
    this.ids.set(id, 1).set(wanted, count);
    return id;
  }

  private messageOf(text: string): string {
    const most = this.messageCharacters < ALL_MESSAGES_CHARACTERS ? MESSAGE_CHARACTERS : SHORT_MESSAGE_CHARACTERS;
    const message = shortened(stripVTControlCharacters(shortened(text, 2 * most)).trim(), most);
    this.messageCharacters += message.length;
    return message;
  }
}
