import type { ReactNode } from 'react';
import type { Run } from '../api/runs';
import { Card, Facts } from '../parts/layout';
import { Prose } from '../parts/text';
import { Table, withNote } from '../parts/table';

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
      <Card title="Repository and workflow">
        <Facts facts={facts} />
      </Card>
      <Card title="Agents">
        <Table
          label="Agents"
          rows={agents}
          rowStyle="wraps"
          columns={[
            ['Step', 'nowrap muted', ({ node }) => node],
            ['Agent', 'nowrap', ({ name }) => name],
            ['Model', 'nowrap', ({ model }) => model],
            [
              'Why',
              'main muted',
              ({ reason, skills }) => withNote(reason, skills[0] && `Skills: ${skills.join(', ')}`),
            ],
          ]}
        />
      </Card>
    </>
  );
}
