import type { Json } from '../../json';

/** Without JSON's escapes, of which a tool's result may have several layers. */
const wordsIn = (value: unknown): string[] =>
  JSON.stringify(value)
    .replace(/\\(?:[nrtbf]|u[0-9a-f]{4})/gi, ' ')
    .match(/\w+/g) ?? [];

/**
 * The words of a text that no request has carried yet. A CLI may drop its prompt, or read only the start of a long one,
 * and a reviewer would then judge a diff that it never saw. Words, since a CLI may number, wrap or escape the lines.
 */
export class PromptCoverage {
  private readonly words: Set<string>;
  private readonly total: number;

  constructor(text: string) {
    this.words = new Set(wordsIn(text));
    this.total = this.words.size;
  }

  get missingShare(): number {
    return this.words.size / Math.max(1, this.total);
  }

  record(request: Json): void {
    if (this.words.size > 0) for (const word of wordsIn(request)) this.words.delete(word);
  }
}
