const WRITERS = ['IMPLEMENT', 'TESTS', 'DOCS', 'INFRA'];
const NOT_REVIEWERS = [...WRITERS, 'TRIAGE', 'SPEC', 'DIAGNOSE'];

/**
 * What is wrong with a log that calls a commit ready: that exact commit must have passed verification under the present
 * commands, every review that applies, and then the gate. It reads raw events, and imports nothing from the decider.
 */
export function brokenPromises(events): string[] {
  const ready = events.find((event) => event.type === 'run.readied')?.data.commit;
  if (!ready) return [];
  const { nodes } = events[0].data.workflow.graph;
  const visited = new Map();
  let change;
  let plan;
  let commands = events[0].data.settings.project.verify;
  let verdicts = [];

  for (const { type, data } of events) {
    if (type === 'run.amended') commands = data.settings.project.verify;
    if (type === 'step.requested')
      visited.set(
        data.step,
        nodes.find((node) => node.id === data.node),
      );
    if (type !== 'step.finished' && type !== 'step.released') continue;
    const node = visited.get(data.step);
    if (data.change && !data.change.refused) [change, verdicts] = [{ ...data.change, by: node?.role }, []];
    if (node?.role === 'SPEC' && data.outcome === 'passed') plan = data;
    if (node && data.outcome && data.outcome !== 'stopped') verdicts.push({ ...data, node, commands });
  }

  const passed = (verdict) => verdict?.outcome === 'passed' && verdict.commit === ready;
  const applies = ({ when }) =>
    when === 'ui-changed' ? change.files.includes('web/a.css') : when !== 'user-visible' || plan?.userVisible !== false;
  const verification = verdicts.findLast(({ node }) => node.kind === 'verify');
  const lastVerdict = verdicts.findLast(({ node }) => node.kind !== 'deliver');
  const reviewers = nodes.filter((node) => node.kind === 'agent' && !NOT_REVIEWERS.includes(node.role));
  const promises = {
    'written by a writer': change.commit === ready && WRITERS.includes(change.by),
    verified:
      passed(verification) && verification.checks.length > 0 && verification.checks.every(({ exitCode }) => !exitCode),
    'verified with the present commands': String(verification?.commands) === String(commands),
    reviewed: reviewers.filter(applies).every((node) => passed(verdicts.findLast((verdict) => verdict.node === node))),
    'accepted last': lastVerdict?.node.kind === 'gate' && passed(lastVerdict),
  };
  return Object.keys(promises).filter((name) => !promises[name]);
}
