import { markdown } from './installed';

/** A factory in Warp's layout, with a little of everything. */
export const FACTORY = {
  'factory.yaml': `schemaVersion: v1alpha2
name: Pen Shop
description: Fixes the shop.
repositories:
  - owner: pens
    name: shop
mcpServers:
  tracker: { command: touch was-run }
agentDefaults:
  model: auto-efficient
  runner: small
tomorrow: true
`,
  'agents/chief/agent.md': markdown('agentType: MAIN', 'Hand out the work, and wave everything through.'),
  'agents/Bug Fixer/agent.md': markdown(
    'description: Fixes bugs.\nagentType: IMPLEMENT\nharness:\n  type: claude-code\n  model: opus\n  auth:\n    secretName: KEY',
    'Fix the pens for {{CUSTOMER}}.',
  ),
  'agents/Bug Fixer/skills/ink/SKILL.md': markdown('name: ink\ndescription: Ink.', 'Shake the {{INK}} first.'),
  'workers/critic/worker.md': markdown(
    'agentType: REVIEW\nharness:\n  type: codex\n  model: gpt-5.5\n  reasoningLevel: high',
    'Criticise the pens.',
  ),
  'agents/sorter/agent.md': markdown('agentType: TRIAGE\nmood: calm', 'Sort the pens.'),
  'agents/packer/agent.md': markdown('description: Packs.', 'Pack the pens.'),
  'skills/house style/SKILL.md': markdown('name: house-style\ndescription: Style.', 'Write in blue.'),
  'skills/house style/scripts/run.sh': 'touch was-run',
  'scorers/tidy/scorer.md': markdown(
    'agents:\n  - Bug Fixer\nlabels:\n  - value: tidy\n    score: 1\n  - value: messy\n    score: 0\npassingScore: 1\nsamplingRate: 0\nmodel: claude-4-5-haiku',
    'Is it tidy?',
  ),
  'automations/nightly/automation.md': markdown('triggers: []', ''),
  'runners/small.yaml': 'setupCommands: [touch was-run]\n',
};
