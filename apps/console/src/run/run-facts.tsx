import { workedMs } from '@andon/client/browser';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Run } from '../api/runs';
import { Facts } from '../parts/layout';
import { OutsideLink, Prose } from '../parts/text';
import { dollars, duration } from '../parts/units';
import { Tests } from './tests';

export function RunFacts({ run }: { run: Run }): ReactNode {
  const { pullRequest, repairOf, reviewedCommit, notes } = run;
  const facts = {
    [run.costEstimated ? 'Cost, estimated' : 'Cost']: dollars(run.costUsd, run.costEstimated),
    'Working time': duration(workedMs(run.steps, Date.parse(run.updatedAt))),
    Attempts: run.attempts,
    'Reviewed commit': reviewedCommit && <span className="mono">{reviewedCommit.slice(0, 12)}</span>,
    'Pull request': pullRequest && (
      <OutsideLink url={pullRequest.url}>
        #{pullRequest.number}, {pullRequest.state}
      </OutsideLink>
    ),
    'Repair of': repairOf && <Link to={`/runs/${repairOf}`}>{repairOf}</Link>,
    'To get the branch': run.status === 'ready' && <code>andon checkout {run.id}</code>,
  };
  return (
    <div className="stack">
      <Facts facts={facts} />
      <Tests run={run} />
      {notes.length > 0 && (
        <div className="about">
          <Prose text={notes.join('\n')} />
        </div>
      )}
    </div>
  );
}
