import { createHash } from 'node:crypto';

export interface Section {
  name: string;
  /** Andon's own words about the section. */
  introduction: string;
  /** Text from a person, a model or the repository. */
  content: string;
}

/** Each marker holds a hash of what it encloses, so the enclosed text cannot contain the line that closes it. */
export function renderPrompt(sections: readonly (Section | undefined)[], task: string): string {
  const rendered = sections
    .filter((section) => section !== undefined)
    .map(({ name, introduction, content }) => {
      const marker = `${name}-${createHash('sha256').update(content).digest('hex').slice(0, 24)}`;
      return `${introduction}\n<${marker}>\n${content}\n</${marker}>`;
    });
  return [...rendered, task].join('\n\n');
}
