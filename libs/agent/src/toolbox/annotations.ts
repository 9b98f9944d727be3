import { NUL_SIGN } from '@andon/git';
import { ANY_REDACTION, type Secrets } from '@andon/secrets';
import { ToolFailure } from './failure';

/** What stands for a NUL, a byte that is not UTF-8 or an invisible character. */
const IN_DIFF = new RegExp(`${NUL_SIGN}|‹(?:U\\+)?[0-9A-F]{2,6}›`);
const IN_OUTPUT = new RegExp(`\\uFFFD|${IN_DIFF.source}`);
const REDACTIONS_EXPLAINED =
  'Andon has put a mark such as [secret removed] in place of each credential above. The files hold the real values. ' +
  'Where marks have numbers, each number is one value.';

export const SECRET_ADVICE =
  'Leave the line that holds it as it is and change the text beside it with edit_file, move it with a command, or read the value from the environment.';

/** All that Andon has added to, or hidden in, what one agent was shown. None of it may come back into a file. */
export class Annotations {
  private readonly notes = new Set<string>();
  private readonly lines = new Set<string>();
  /** For a file that was read in part because of its length: how many lines were shown from its start. */
  readonly readUpTo = new Map<string, number>();

  constructor(readonly secrets: Pick<Secrets, 'clearKnown' | 'locateKnown'>) {}

  /** Records words of Andon's that stand among a file's. */
  note(text: string): string {
    this.notes.add(text);
    return text;
  }

  /** Records a whole line that no file has in this form, such as one with its number. */
  line(text: string): string {
    this.lines.add(text);
    return text;
  }

  /** The operator can pass a credential into the sandbox, and a file or a command can show it. */
  clear(text: string): string {
    const cleared = this.secrets.clearKnown(text);
    if (cleared !== text) this.noteSigns(cleared, ANY_REDACTION);
    return cleared;
  }

  /** For text that was decoded elsewhere, so that any sign in it may stand for bytes. */
  clearOutput(text: string): string {
    this.noteSigns(text, IN_OUTPUT);
    return this.clear(text);
  }

  /** A prompt holds diffs, where two secrets must not read as one, and texts that got their marks when they were stored. */
  clearPrompt(prompt: string): string {
    this.noteSigns(prompt, IN_DIFF);
    const cleared = this.secrets.clearKnown(prompt, { distinct: true });
    const shown = cleared === prompt ? prompt : `${cleared}\n\n${REDACTIONS_EXPLAINED}`;
    this.noteSigns(shown, ANY_REDACTION);
    return shown;
  }

  /** A note that the file holds already is its own words. */
  refuseNotes(written: string, held = ''): void {
    const note = [...this.notes].find((text) => written.includes(text) && !held.includes(text));
    if (note === undefined) return;
    throw new ToolFailure(
      ANY_REDACTION.test(note)
        ? `Nothing was done. ${note} is Andon's mark for a credential that you may not see. ${SECRET_ADVICE} If you mean those very words, write one of their letters as an escape.`
        : `Nothing was done. ${note} is what Andon put into a result, and no part of any file. Leave it out, or ` +
            'write an escape if you mean that character. Change a file that you cannot see whole with edit_file.',
    );
  }

  refuseLines(written: readonly string[]): void {
    const line = written.find((text) => this.lines.has(text));
    if (line === undefined) return;
    throw new ToolFailure(
      `Nothing was done. The line ${JSON.stringify(line.slice(0, 80))} is copied from a result, where Andon had ` +
        'numbered it or cut it short. Give the text of the file alone, and change a long line with edit_file.',
    );
  }

  private noteSigns(text: string, pattern: RegExp): void {
    for (const [sign] of text.matchAll(new RegExp(pattern, 'g'))) this.notes.add(sign);
  }
}
