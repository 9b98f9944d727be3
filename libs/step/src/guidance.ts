import type { Source } from '@andon/run';
import type { ProjectFile } from '@andon/settings';
import type { Workspaces } from '@andon/workspace';

export type Guidance = { text: string } | { missing: string[] };

const HEADING = /^ {0,3}(#{1,6})[ \t]+(.*)$/;
const FENCE = /^ {0,3}(```|~~~)/;

const titleKey = (title: string): string => title.replaceAll('#', '').trim().split(/\s+/).join(' ').toLowerCase();

/** The guidance that andon.yaml names, as the base commit has it. */
export async function readGuidance(from: Workspaces, source: Source, { guidance }: ProjectFile): Promise<Guidance> {
  if (!guidance) return { text: '' };
  return extractGuidance((await from.readFile(source, guidance.file)) ?? '', guidance.sections);
}

/** The named sections of a Markdown file, each with its subsections. */
export function extractGuidance(markdown: string, titles: readonly string[]): Guidance {
  const wanted = new Set(titles.map(titleKey));
  const found = new Set<string>();
  const kept: string[] = [];
  let fence: string | undefined;
  let depth: number | undefined;

  for (const line of markdown.trimStart().split(/\r?\n/)) {
    const mark = FENCE.exec(line)?.[1];
    if (mark && (!fence || mark === fence)) fence = fence ? undefined : mark;
    const [, hashes, title = ''] = (fence ? undefined : HEADING.exec(line)) ?? [];
    if (hashes) {
      if (depth !== undefined && hashes.length <= depth) depth = undefined;
      if (wanted.has(titleKey(title))) {
        found.add(titleKey(title));
        depth ??= hashes.length;
      }
    }
    if (depth !== undefined) kept.push(line);
  }
  const missing = titles.filter((title) => !found.has(titleKey(title)));
  return missing.length > 0 ? { missing } : { text: kept.join('\n').trim() };
}
