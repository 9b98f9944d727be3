import type { Report, Trial } from '../report';
import { effortOf, price, resultOf, statusOf, summaryRows, titleOf } from '../wording';
import { chartOf } from './chart';
import { Html, markup } from './html';

const STYLE = new Html(`
:root { color-scheme: light dark; --ink: #1c2024; --soft: #5b636b; --line: #dde1e5; --paper: #fff;
  --pass: #17693a; --fail: #b3261e; --error: #8a5a00; --caught: #1d5fd1; }
@media (prefers-color-scheme: dark) { :root { --ink: #e8eaed; --soft: #a3abb3; --line: #363b41; --paper: #15181b;
  --pass: #6fd394; --fail: #ff948c; --error: #f0bd5a; --caught: #82b1ff; } }
body { margin: 0 auto; padding: 2rem 1rem; max-width: 76rem; font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper); }
h1 { margin: 0; font-size: 1.6rem; overflow-wrap: anywhere; } h2 { margin: 2rem 0 .5rem; font-size: 1.15rem; }
p { margin: .4rem 0; max-width: 52rem; color: var(--soft); } p.error { font-weight: 600; }
.scroll { overflow-x: auto; } table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { padding: .4rem 1rem .4rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; white-space: nowrap; }
th { color: var(--soft); font-size: .85rem; } td.case { width: 100%; min-width: 18rem; white-space: normal; }
summary { cursor: pointer; } details p, details li { white-space: pre-wrap; overflow-wrap: anywhere; font-size: .9rem; }
details ul { margin: .4rem 0; padding-left: 1.2rem; } td.pass, td.fail, td.error { font-weight: 600; }
.pass { color: var(--pass); } .fail { color: var(--fail); } .error { color: var(--error); }
svg { width: 100%; min-width: 34rem; max-width: 760px; font-size: 13px; } svg text { fill: var(--soft); }
svg .name { fill: var(--ink); font-weight: 600; } .grid { stroke: var(--line); }
.caught { fill: var(--caught); stroke: var(--caught); } .alarm { fill: var(--fail); stroke: var(--fail); }
polyline { fill: none; stroke: var(--caught); stroke-dasharray: 3 4; }
`);

function detailsOf(trial: Trial): Html {
  const items = [
    ...trial.findings.map(({ file, line, severity, note }) => `${file}:${line} (${severity}) ${note}`),
    ...trial.grades.map(({ scorer, explanation }) => `${scorer}: ${explanation}`),
    ...(trial.gradingError ? [`Not graded: ${trial.gradingError}`] : []),
  ];
  const about = trial.kind === 'twin' ? '' : trial.about;
  const paragraphs = [about, trial.detail, [trial.runId, ...trial.files].filter(Boolean).join(' · ')].filter(Boolean);
  return markup`<details><summary>${titleOf(trial)}</summary>${paragraphs.map((text) => markup`<p>${text}</p>`)}
    ${items.length > 0 && markup`<ul>${items.map((item) => markup`<li>${item}</li>`)}</ul>`}</details>`;
}

function gradeCell({ grades, gradingError }: Trial): Html {
  const lines = grades.map(({ scorer, label, state, passed }) => {
    const tone = passed === null ? 'error' : passed ? 'pass' : 'fail';
    return markup`<div>${scorer}: <span class="${tone}">${label ?? state}</span></div>`;
  });
  return markup`<td>${gradingError ? markup`<span class="error">error</span>` : lines}</td>`;
}

function trialsTable({ trials, repeats }: Report): Html {
  const isGraded = trials.some(({ grades, gradingError }) => grades.length > 0 || gradingError);
  const headings = ['Case', 'Result', 'Effort', repeats > 1 && 'Repeat', 'Status', 'Cost', 'Turns', 'Retries', 'Files'];
  const rows = trials.map(
    (trial) => markup`<tr><td class="case">${detailsOf(trial)}</td><td class="${trial.outcome}">${resultOf(trial)}</td>
      <td>${effortOf(trial.effort)}</td>${repeats > 1 && markup`<td>${trial.repeat}</td>`}
      <td>${statusOf(trial)}</td><td>${price(trial.costUsd, trial.costEstimated)}</td>
      <td>${trial.turns}</td><td>${trial.retries}</td><td>${trial.files.length}</td>${isGraded && gradeCell(trial)}</tr>`,
  );
  return table([...headings, isGraded && 'Model-graded'], rows);
}

const table = (headings: (string | false)[], rows: Html[]): Html =>
  markup`<div class="scroll" tabindex="0"><table><thead><tr>${headings.map((text) => text && markup`<th>${text}</th>`)}</tr></thead>
    <tbody>${rows}</tbody></table></div>`;

/** One file that loads nothing and runs nothing. */
export function pageOf(report: Report): string {
  const { name, set, startedAt, andonVersion, trials, errors } = report;
  const [headings = [], ...rows] = summaryRows(report);
  const models = [...new Set(trials.flatMap((trial) => trial.models))].join(', ') || 'none';
  const chart = chartOf(report);
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Andon eval ${name}</title><style>${STYLE}</style></head><body><main>
<h1>Eval ${name}</h1>
<p>Set ${set}, started ${startedAt.slice(0, 16).replace('T', ' ')} UTC on Andon ${andonVersion}. Models asked for: ${models}.
It spent ${price(report.costUsd, report.costEstimated)} of at most ${price(report.ceilingUsd)}.</p>
${errors > 0 && markup`<p class="error">${errors} of ${trials.length} trials ended in an error. They count as neither a pass nor a miss.</p>`}
<h2>Summary</h2>
${table(
  headings,
  rows.map((row) => markup`<tr>${row.map((cell) => markup`<td>${cell}</td>`)}</tr>`),
)}
<p>In brackets is the 95% interval for these cases. More repeats narrow it.</p>
${chart && markup`<h2>Catches against cost</h2><div class="scroll" tabindex="0">${chart}</div>`}
<h2>Trials</h2>
${trialsTable(report)}
</main></body></html>
`.markup;
}
