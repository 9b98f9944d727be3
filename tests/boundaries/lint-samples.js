// Reads [{ filePath, code }] on stdin, lints each as that file, and prints what the boundary rules found in each.
import { ESLint } from 'eslint';
import { json } from 'node:stream/consumers';

const eslint = new ESLint({
  // Boundaries need no types, and loading them takes seconds.
  overrideConfig: { languageOptions: { parserOptions: { project: false } } },
  ruleFilter: ({ ruleId }) => /^(@nx\/|andon\/|no-restricted-)/.test(ruleId),
});

const findings = [];
for (const { filePath, code } of await json(process.stdin)) {
  const [{ messages }] = await eslint.lintText(code, { filePath });
  findings.push(messages.map(({ ruleId, message, severity }) => ({ ruleId, message, severity })));
}
console.log(JSON.stringify(findings));
