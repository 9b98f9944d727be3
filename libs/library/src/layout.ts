type Kind = 'workflow' | 'agent' | 'skill' | 'scorer';

export interface DefinitionPath {
  kind: Kind;
  name: string;
  /** For a skill that only one agent gets. */
  agent?: string;
}

export const MANIFEST = 'library.yaml';
export const LAYOUT = 'workflows/NAME.md, agents/NAME/agent.md, skills/NAME/SKILL.md or scorers/NAME/scorer.md';

const NAME = String.raw`(?!\.)[^/\\\p{C}]{1,100}`;
const PATTERNS: [Kind, RegExp][] = Object.entries({
  workflow: `workflows/(?![Rr][Ee][Aa][Dd][Mm][Ee]\\.md$)(?<name>${NAME})\\.md`,
  agent: `agents/(?<name>${NAME})/agent\\.md`,
  skill: `(?:agents/(?<agent>${NAME})/)?skills/(?<name>${NAME})/SKILL\\.md`,
  scorer: `scorers/(?<name>${NAME})/scorer\\.md`,
}).map(([kind, pattern]) => [kind as Kind, new RegExp(`^${pattern}$`, 'u')]);

/** What a path inside a library holds, if it holds a definition. */
export function parseDefinitionPath(path: string): DefinitionPath | undefined {
  for (const [kind, pattern] of PATTERNS) {
    const { name, agent } = pattern.exec(path)?.groups ?? {};
    if (name !== undefined) return { kind, name, agent };
  }
  return undefined;
}
