import MarkdownIt, { type Env, type Token } from 'markdown-it';

/** From `start` up to, and without, `end`. */
export interface Span {
  start: number;
  end: number;
}

/** Where a Markdown text holds something other than what its page prints. */
export interface MarkdownParts {
  /** What is handed to the browser as it is, line by line. */
  html: (Span & { isBlock: boolean })[];
  /** Definitions of links and footnotes that nothing uses, cells beyond a table's last column, and words on a fence. */
  unprinted: Span[];
}

const MOST_NESTING = 100;
const FOOTNOTE = /(?<!^)\[\^[^\][\s]+\]/gm;
// Stryker disable next-line Regex: anywhere but at the start of a line, a label counts as used.
const FOOTNOTE_DEFINITION = /^\[\^[^\][\s]+\](?=:)/;

const markdown = new MarkdownIt({ html: true, maxNesting: MOST_NESTING }).disable('strip_references');
// A forge parses a link to any address, and only then drops the address.
markdown.validateLink = () => true;
// The parser says on which lines a block is, and nothing of the places inside it.
const offsets = new WeakMap<Token, number>();
markdown.inline.State = class extends markdown.inline.State {
  override push(...kind: [string, string, 1 | 0 | -1]): Token {
    const token = super.push(...kind);
    offsets.set(token, this.pos);
    return token;
  }
};

/** A line of a block, without its indentation and the marks of the lists and quotes around it. */
interface Line extends Span {
  text: string;
  untrimmed: string;
}

const labelOf = (token: Pick<Token, 'meta'> | null): unknown => ({ ...token }).meta?.label;

export function markdownParts(text: string): MarkdownParts {
  const source = text.replaceAll('\0', '\uFFFD');
  const found: Env = {};
  const tokens = markdown.parse(source, found);
  const lineStarts = [0, ...Array.from(source.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
  const startOf = (line: number): number => lineStarts[line] ?? source.length;
  const texts = tokens.filter(({ children }) => children);
  const awaited = new Set(texts.flatMap(({ children }) => children).map(labelOf));
  // `[//]: # (text)` is the idiom for a comment, and a second one in mid-paragraph counts as a use of the first.
  for (const [label, { href }] of Object.entries({ ...found.references })) if (/^#?$/.test(href)) awaited.delete(label);
  const footnotes = new Set(texts.flatMap(({ content }) => content.toLowerCase().match(FOOTNOTE)));
  // Stryker disable next-line ArrayDeclaration: anything but a span is passed over.
  const html: MarkdownParts['html'][] = [];
  const unprinted: Span[][] = [];
  let [first, last, cursor, isRow] = [0, 0, 0, false];

  const locate = (content: string): Line[] =>
    content.split('\n').map((line, index) => {
      const text = line.trim();
      const start = source.indexOf(text, Math.max(cursor, startOf(first + index)));
      cursor = start + text.length;
      return { text, untrimmed: line, start, end: cursor };
    });
  const restFrom = (start: number): Span => ({
    start,
    end: start + source.slice(start, startOf(last)).trimEnd().length,
  });

  for (const { type, map, level, content, children, meta, info } of tokens) {
    [first, last] = map ?? [first, last];
    if (type === 'html_block') {
      html.push(locate(content).map((line) => ({ ...line, isBlock: true })));
    } else if (children) {
      const lines = locate(spelled(content, isRow));
      html.push(inlineHtml(children, lines, isRow));
      unprinted.push(unusedFootnotes(lines, footnotes));
    } else if (type === 'reference_definition') {
      // Of two with one label, the page uses the first.
      if (!awaited.delete(labelOf({ meta }))) unprinted.push([restFrom(startOf(first))]);
    } else if (type === 'fence') {
      // Only the first word after a fence has an effect, as the name of the language.
      const words = info.trim().replace(/\S*/, '');
      const end = source.indexOf(info, startOf(first)) + info.trimEnd().length;
      if (words) unprinted.push([{ start: end - words.length, end }]);
    } else if (type === 'tr_open') {
      isRow = true;
    } else if (type === 'tr_close') {
      isRow = false;
      const rest = restFrom(Math.max(cursor, startOf(first)));
      if (/[^|\s]/.test(source.slice(rest.start, rest.end))) unprinted.push([rest]);
    } else if (level === MOST_NESTING - 1 && map) {
      // The parser reads no deeper, so anything here may be HTML.
      html.push([{ ...restFrom(startOf(first)), isBlock: true }]);
    }
  }
  return { html: html.flat(), unprinted: unprinted.flat() };
}

/** In a table, the parser has taken the backslash from each `\|`. */
const spelled = (content: string, isRow: boolean): string => (isRow ? content.replaceAll('|', '\\|') : content);

function inlineHtml(children: Token[], lines: Line[], isRow: boolean): MarkdownParts['html'] {
  // For each character of the content, its place in the source.
  const places = lines.flatMap(({ untrimmed, start }) => {
    const first = start - (untrimmed.length - untrimmed.trimStart().length);
    return Array.from(`${untrimmed}\n`.matchAll(isRow ? /\\\||./gs : /./gs), ({ index }) => first + index);
  });
  return children
    .filter(({ type }) => type === 'html_inline')
    .flatMap((token) => {
      let next = Number(offsets.get(token));
      return token.content.split('\n').map((line) => {
        const start = Number(places[next]);
        next += line.length + 1;
        return { start, end: Number(places[next - 2]) + 1, isBlock: false };
      });
    });
}

function unusedFootnotes(lines: Line[], used: ReadonlySet<string | null>): Span[] {
  let isUnused = false;
  return lines.filter(({ text }) => {
    const label = FOOTNOTE_DEFINITION.exec(text)?.[0];
    if (label) isUnused = !used.has(label.toLowerCase());
    return isUnused;
  });
}
