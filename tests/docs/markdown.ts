export const code = (text: string) => `\`${text}\``;

/** Outside code spans, a description is plain text. */
export const plain = (text: string) => text.replace(/`[^`]*`|[*<]/g, (part) => (part.length > 1 ? part : `\\${part}`));

export function table(headings: string[], rows: string[][]) {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return rows.length === 0 ? '' : [headings, headings.map(() => '---'), ...rows].map(line).join('\n');
}

export const page = (title: string, source: string, blocks: string[]) =>
  [`# ${title}`, `<!-- Generated from ${source} by \`npm run docs\`. Edit the source. -->`, ...blocks].join('\n\n');

/** Nothing reaches a reference without being explained. */
export function described(name: string, description: string | undefined) {
  if (!description) throw new Error(`${name} needs a description.`);
  return plain(description);
}
