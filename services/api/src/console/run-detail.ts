import type { EventView, RunDetail } from '@andon/protocol';
import { costCapOf, fold, isActive, isLiftedBySettings, readEvent, resumptionOf, type Run } from '@andon/run';
import { adviceOf } from '@andon/run-requests';
import { graphOf } from './run-graph';

const ACTIONS = ['run.requested', 'run.answered', 'run.retried', 'run.cancelled'];

function takes(run: Run): RunDetail['takes'] {
  if (!run.stop) return isActive(run) ? ['cancel'] : [];
  const { code, subject } = run.stop.reason;
  return [
    resumptionOf(code),
    ...(subject ? (['allow'] as const) : []),
    ...(isLiftedBySettings(code) ? (['retry'] as const) : []),
    'cancel',
  ];
}

export function detailOf(stored: readonly EventView[]): RunDetail {
  const events = stored.map(readEvent);
  const run = fold(events) as Run;
  const guards: RunDetail['guards'] = [];
  const actions: RunDetail['actions'] = [];
  const changes = new Map<string, RunDetail['changes'][number]>();
  let afterStep = 0;

  for (const [index, { type, data, at }] of events.entries()) {
    if (type === 'step.requested' || type === 'step.skipped') afterStep = data.step;
    if (type === 'guard.passed' || type === 'guard.refused') guards.push({ ...data, step: data.step ?? null });
    if (ACTIONS.includes(type)) {
      const text = type === 'run.answered' ? data.text : null;
      actions.push({ type, actor: stored[index]?.actor ?? '', at, afterStep, text });
    }
    const change = type === 'run.requested' ? data.given : 'change' in data && data.change;
    if (change) {
      const { commit, diff, refused } = change;
      const judgedBy = run.steps.filter((step) => step.commit === commit).map(({ step }) => step);
      changes.set(commit, { commit, diff, refused, judgedBy });
    }
  }
  const graph = graphOf(run.workflow.graph, events);
  const { match = null } = run.settings;
  const agents = run.workflow.graph.nodes.flatMap(({ id }) => {
    const { name, model, reason = '', skills = [] } = run.settings.agents[id] ?? {};
    return name && model ? [{ node: id, name, model, reason, skills: skills.map((skill) => skill.name) }] : [];
  });
  return {
    graph,
    guards,
    changes: [...changes.values()],
    actions,
    match,
    agents,
    takes: takes(run),
    halt: run.halt ?? null,
    ...(run.stop ? adviceOf(run, run.stop.reason.code) : { nextStep: null, remedy: null }),
    costCapUsd: costCapOf(run.settings) ?? null,
  };
}
