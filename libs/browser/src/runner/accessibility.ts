import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Page } from 'playwright-core';

const MAX_ELEMENTS = 4;
const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

// In a function of its own, so that a page's module loader cannot catch it. Evaluating passes any content policy.
const RUN = `((define, module) => {
  ${AXE};
  return window.axe.run({ resultTypes: ['violations'], iframes: false }).then(({ violations }) =>
    violations.map(({ id, impact, help, nodes }) => ({ id, impact, help, targets: nodes.map(({ target }) => String(target)) })));
})()`;

interface Violation {
  id: string;
  impact: string;
  help: string;
  targets: string[];
}

export async function checkAccessibility(page: Page): Promise<string> {
  const violations = await page.evaluate<Violation[]>(RUN);
  const lines = violations.map(({ id, impact, help, targets }) => {
    const more = targets.length > MAX_ELEMENTS ? ` and ${targets.length - MAX_ELEMENTS} more` : '';
    return `- ${id} (${impact}): ${help}: ${targets.slice(0, MAX_ELEMENTS).join(', ')}${more}`;
  });
  return lines.join('\n') || 'No violations.';
}
