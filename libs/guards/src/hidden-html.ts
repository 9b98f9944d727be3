import { Tokenizer } from 'htmlparser2';
import type { MarkdownParts, Span } from './markdown-parts';

// Gitea drops these with their content. GitHub prints most of them, and whoever names one in a sentence means that.
// Other elements hide nothing, since a forge escapes `<script>` and strips `hidden` and `style` attributes.
const UNSHOWN_BLOCKS = ['noscript', 'iframe', 'object', 'title', 'noembed', 'noframes'];

/**
 * The HTML alone, each character at its own offset. Other text stands in tags of the forge's, which end a tag that was
 * left open, and so it becomes `>`. Each name starts with x, since a forge escapes `<script>` and its like, and a
 * comment inside is still a comment.
 */
function htmlOnly(source: string, html: MarkdownParts['html']): string {
  const page = source.split('').map<string>((character) => (/[\s>]/.test(character) ? ' ' : '>'));
  for (const { start, end } of html) {
    for (const [index, character] of source.slice(start, end).split('').entries()) page[start + index] = character;
  }
  return page.join('').replace(/<[a-z]/gi, '<x');
}

/** The comments in a text's HTML, and the whole elements that are not shown. They may overlap. */
export function hiddenHtml(source: string, html: MarkdownParts['html']): Span[] {
  const page = `${htmlOnly(source, html)} >`;
  const blocks = htmlOnly(
    source,
    html.filter(({ isBlock }) => isBlock),
  );
  const hidden: Span[] = [];
  const starts = new Map(UNSHOWN_BLOCKS.map((name) => [name, Array<number>()]));
  const startsOf = (start: number, end: number): number[] | undefined =>
    starts.get(source.slice(start, end).toLowerCase());
  const hide = (start: number, end: number): void =>
    void hidden.push({ start: page.lastIndexOf('<', start - 1), end: source[end] === '>' ? end + 1 : end });
  const ignore = (): void => undefined;

  const tokenizer = new Tokenizer(
    {},
    {
      oncomment: hide,
      oncdata: hide,
      onopentagname(start, end) {
        if (blocks[start] === 'x') startsOf(start, end)?.push(start);
      },
      onclosetag(start, end) {
        const opened = startsOf(start, end)?.pop();
        if (opened) hide(opened, page.indexOf('>', end));
      },
      onattribdata: ignore,
      onattribend: ignore,
      onattribentity: ignore,
      onattribname: ignore,
      ondeclaration: ignore,
      onend: ignore,
      onopentagend: ignore,
      onprocessinginstruction: ignore,
      onselfclosingtag: ignore,
      ontext: ignore,
      ontextentity: ignore,
    },
  );
  tokenizer.write(page);
  tokenizer.end();
  return hidden;
}
