import { Tokenizer } from 'htmlparser2';
import type { MarkdownParts, Span } from './markdown-parts';

// Gitea drops these with their content. GitHub prints most of them, and whoever names one in a sentence means that.
const UNSHOWN_BLOCKS = ['script', 'style', 'template', 'noscript', 'iframe', 'object', 'title', 'noembed', 'noframes'];
const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i;

/**
 * The HTML alone, each character at its own offset. Other text stands in tags of the forge's, which end a tag that was
 * left open, and so it becomes `>`. Each name starts with x, since a forge escapes `<textarea>` and its like, and a
 * comment inside is still a comment.
 */
function htmlOnly(source: string, html: MarkdownParts['html']): string {
  const page = source.split('').map<string>((character) => (/[\s>]/.test(character) ? ' ' : '>'));
  for (const { start, end } of html) for (let at = start; at < end; at++) page[at] = source.charAt(at);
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
  const open = new Map<string, { start: number; isHidden: boolean }[]>();
  const nameAt = (start: number, end: number): string => source.slice(start, end).toLowerCase();
  const after = (end: number): number => (source[end] === '>' ? end + 1 : end);
  let element = { start: 0, isHidden: false };
  let attribute = '';
  const hide = (start: number, end: number): void =>
    void hidden.push({ start: page.lastIndexOf('<', start - 1), end: after(end) });
  const ignore = (): void => undefined;

  const tokenizer = new Tokenizer(
    { decodeEntities: false },
    {
      oncomment: hide,
      oncdata: hide,
      onopentagname(start, end) {
        const name = nameAt(start, end);
        element = { start: start - 1, isHidden: UNSHOWN_BLOCKS.includes(name) && blocks[start] === 'x' };
        const others = open.get(name) ?? [];
        open.set(name, others);
        others.push(element);
      },
      onattribname(start, end) {
        attribute = nameAt(start, end);
        element.isHidden ||= attribute === 'hidden';
      },
      onattribdata(start, end) {
        element.isHidden ||= attribute === 'style' && HIDING_STYLE.test(source.slice(start, end));
      },
      onclosetag(start, end) {
        const closed = open.get(nameAt(start, end))?.pop();
        if (closed?.isHidden) hidden.push({ start: closed.start, end: after(page.indexOf('>', end)) });
      },
      ...{ onattribentity: ignore, onattribend: ignore, ondeclaration: ignore, onend: ignore },
      ...{ onopentagend: ignore, onprocessinginstruction: ignore, onselfclosingtag: ignore },
      ...{ ontext: ignore, ontextentity: ignore },
    },
  );
  tokenizer.write(page);
  tokenizer.end();
  return hidden;
}
