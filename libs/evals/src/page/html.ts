export class Html {
  constructor(readonly markup: string) {}
}

type Part = Html | string | number | false | readonly Part[];

function render(part: Part): string {
  if (part instanceof Html) return part.markup;
  if (typeof part === 'object') return part.map(render).join('');
  return part === false ? '' : String(part).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** Whatever is put into the template stays text, unless this function made it. */
export const markup = (strings: TemplateStringsArray, ...parts: Part[]): Html =>
  new Html(String.raw({ raw: strings }, ...parts.map(render)));
