const TRAILER = /^[\w-]+-(by|id|on|to|url): /i;
const QUOTED_CODE = /^```[^]*?(^```.*$|(?![^]))|^diff --git [^]*/gm;
const POINTER = /https?:\/\/\S+|\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,64}\b/g;
/** Shorter lines, such as `return nil`, give nothing away and turn up in prose. */
const SHORTEST_TELLING_LINE = 12;

const FIX_WORD = /\b(fix(e[sd]|ing)?|bug(fix)?|regression|crash(es)?|incorrect(ly)?|wrong(ly)?|broken)\b/i;
const CLOSES_ISSUE = /\bfix(e[sd])?:? +(#\d|https?:)/i;
const OTHER_KIND = /^((feat|docs|chore|style|refactor|perf|test|ci|build)(\(.*?\))?!?:|add(s|ed)? )/i;
const DECLARATION =
  /(?:\b(?:def|class|fn|function\*?|func(?: \(.*?\))?|type|struct|enum|trait|interface)|^(?:export |pub )?(?:const|var|let|static)) +(\w+)/g;

/** The body of a squashed feature often says "fix typo", so there only a closed issue counts. */
export function saysFix(message: string): boolean {
  const [subject = ''] = message.split('\n', 1);
  return !OTHER_KIND.test(subject) && (FIX_WORD.test(subject) || CLOSES_ISSUE.test(message));
}

/** What the fix declares and its tests use, and the ticket does not name. No agent could guess one that is new. */
export function namesWithheld(ticket: string, addedLines: readonly string[], tests: readonly string[]): string[] {
  const [told, used] = [new Set(ticket.match(/\w+/g)), new Set(tests.join('\n').match(/\w+/g))];
  const declared = addedLines.flatMap((line) => [...line.matchAll(DECLARATION)].map(([, name = '']) => name));
  return [...new Set(declared)].filter((name) => used.has(name) && !told.has(name));
}

/** A commit's message without what quotes the fix or leads to it. Its prose may still describe the fix. */
export function ticketOf(message: string, addedLines: readonly string[]): string {
  const telling = addedLines.map((line) => line.trim()).filter((line) => line.length >= SHORTEST_TELLING_LINE);
  return message
    .replaceAll('\r\n', '\n')
    .replace(QUOTED_CODE, '')
    .split('\n')
    .filter((line) => !TRAILER.test(line) && !telling.some((added) => line.includes(added)))
    .map((line) => line.replace(POINTER, '').trimEnd())
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}
