import type { BrowserContext, Page } from 'playwright-core';

const MAX_CHARACTERS = 8_000_000;
const REPORT = 'andonReportText';
const STATE = "globalThis[Symbol.for('andon')]";

/** Joins without separators, so that a value which markup has split stays whole. `styles` adds generated content. */
const READ = `(styles) => {
  const { roots = new WeakMap(), drawn = [] } = ${STATE} ?? {};
  const [texts, values] = [[], [...drawn]];
  const walk = (node) => {
    if (node.nodeType === Node.TEXT_NODE) texts.push(node.data);
    if (/^(script|style|noscript|template)$/.test(node.localName)) return;
    if (node.nodeType === Node.ELEMENT_NODE) {
      if (!/^(password|hidden)$/.test(node.type)) values.push(node.value, node.placeholder, node.alt, node.label);
      if (/^data:image.svg/i.test(node.src)) values.push(node.src);
      if (styles) values.push(...['::before', '::after'].map((part) => getComputedStyle(node, part).content));
      const root = node.shadowRoot ?? roots.get(node);
      if (root) walk(root);
    }
    for (const child of node.childNodes) walk(child);
  };
  walk(document);
  return [texts.join(''), ...new Set(values.filter((value) => typeof value === 'string'))].join('\\n');
}`;

/** Reports the text before each paint that may differ, and notes what the document does not give away later. */
const WATCH = `(() => {
  const state = (${STATE} = { roots: new WeakMap(), drawn: new Set() });
  let isDue = false;
  const changed = () => {
    if (isDue) return;
    isDue = true;
    requestAnimationFrame(() => {
      isDue = false;
      ${REPORT}((${READ})(false));
    });
  };
  const observer = new MutationObserver(changed);
  const observe = (root) => observer.observe(root, { subtree: true, childList: true, characterData: true });
  observe(document);
  addEventListener('input', changed, true);
  const after = (owner, name, note) => {
    owner[name] = new Proxy(owner[name], {
      apply(original, self, input) {
        const result = Reflect.apply(original, self, input);
        note(self, input, result);
        return result;
      },
    });
  };
  after(Element.prototype, 'attachShadow', (host, _, root) => (state.roots.set(host, root), observe(root)));
  for (const { prototype } of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D])
    for (const name of ['fillText', 'strokeText'])
      after(prototype, name, (_, [text]) => state.drawn.has(String(text)) || (state.drawn.add(String(text)), changed()));
})()`;

/** The text that pictures of a page can show, for the host to search for secrets. `undefined` means that it is not known. */
export class PageText {
  private seen: Set<string> | undefined = new Set();
  private characters = 0;
  /** No script of the page can read an SVG image, and the cache may serve it again without a response. */
  private readonly images = new Map<Page, Set<Promise<string>>>();

  async watch(context: BrowserContext): Promise<void> {
    await context.exposeFunction(REPORT, (text: string) => this.note(text));
    await context.addInitScript(WATCH);
    context.on('response', (response) => {
      const request = response.request();
      if (request.resourceType() !== 'image' || !response.headers()['content-type']?.includes('svg')) return;
      const page = request.frame().page();
      const text = response.text().catch(() => '');
      this.images.set(page, (this.images.get(page) ?? new Set()).add(text));
    });
  }

  /** Of every frame, as it is now. */
  async of(page: Page): Promise<string> {
    const frames = page
      .frames()
      // A lazy frame that has not begun to load has no address, and would never answer.
      .filter((frame) => frame.url() !== '')
      .map((frame) => frame.evaluate<string>(`(${READ})(true)`));
    const text = (await Promise.all([...frames, ...(this.images.get(page) ?? [])])).join('\n');
    this.note(text);
    return text;
  }

  markUnknown(): void {
    this.seen = undefined;
  }

  private note(text: string): void {
    if (this.seen?.has(text)) return;
    this.characters += text.length;
    this.seen = this.characters > MAX_CHARACTERS ? undefined : this.seen?.add(text);
  }

  /** Of every page, since the last time. */
  take(): string | undefined {
    const { seen } = this;
    this.seen = new Set();
    this.characters = 0;
    return seen && [...seen].join('\n');
  }
}
