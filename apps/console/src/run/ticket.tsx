import type { ReactNode } from 'react';
import type { Run } from '../api/runs';
import { Card, Facts, Table } from '../parts/layout';
import { Prose } from '../parts/text';

/** What was fixed when the run began. */
export function Ticket({ run }: { run: Run }): ReactNode {
  const { match, agents } = run.detail;
  const facts = {
    Repository: run.repository,
    'Base commit': <span className="mono">{run.baseCommit}</span>,
    Detected:
      match &&
      [...match.languages, ...match.frameworks].map(({ name, evidence }) => `${name} (${evidence})`).join(', '),
    Libraries: match?.libraries.flatMap(({ name, applies }) => (applies ? [name] : [])).join(', '),
    Workflow: match ? `${run.workflow}: ${match.workflow.reason}` : run.workflow,
  };
  return (
    <>
      <Card title="Ticket">
        <Prose text={run.ticket} />
      </Card>
      <Card title="What it runs on">
        <Facts facts={facts} />
      </Card>
      <Card title="Agents">
        <Table label="Agents" columns={['Step', 'Agent', 'Model', 'Why']}>
          {agents.map(({ node, name, model, reason, skills }) => (
            <tr key={node} className="wraps">
              <td className="nowrap muted">{node}</td>
              <td className="nowrap">{name}</td>
              <td className="nowrap">{model}</td>
              <td className="main muted">
                {reason}
                {skills.length > 0 && <div>Skills: {skills.join(', ')}</div>}
              </td>
            </tr>
          ))}
        </Table>
      </Card>
    </>
  );
}
