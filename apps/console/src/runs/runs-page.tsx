import type { RunSearchResult } from '@andon/protocol';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useRunSearch } from '../api/runs';
import { Pager, useFilters } from '../parts/forms';
import { Page, Table } from '../parts/layout';
import { SearchBox } from '../parts/search-box';
import { Empty, Loaded } from '../parts/states';
import { Status, statusLabel } from '../parts/status';
import { Ago } from '../parts/time';
import { dollars, repositoryName, spoken } from '../parts/units';
import { ProjectFilter } from '../projects/projects';
import { StartLink } from './start-page';

const STATUSES = ['active', 'needs_human', 'ready', 'delivered', 'failed', 'cancelled'];

const Row = ({ run }: { run: RunSearchResult }): ReactNode => (
  <tr className="wraps">
    <td className="main">
      <Link to={`/runs/${run.id}`}>{run.title}</Link>
      <div className="about dotted">
        <span className="mono">{run.id}</span>
        {run.ref && <span>{run.ref}</span>}
        {run.evaluation && <span>part of an eval</span>}
      </div>
    </td>
    <td className="nowrap run-status">
      <Status status={run.status} />
      <div className="about">{run.reasonCode ? spoken(run.reasonCode) : run.node && `at ${run.node}`}</div>
    </td>
    <td className="wide nowrap">{run.project ?? repositoryName(run.repository)}</td>
    <td className="wide number">{dollars(run.costUsd)}</td>
    <td className="number muted">
      <Ago at={run.createdAt} />
    </td>
  </tr>
);

export function RunsPage(): ReactNode {
  const [{ q, status, project, before }, change] = useFilters();
  const query = useRunSearch({ q, status, project, before });
  return (
    <Page title="Runs" actions={<StartLink />}>
      <search className="row">
        <SearchBox
          label="Search runs"
          placeholder="Search tickets, ids and repositories"
          value={q ?? ''}
          onChange={(words) => change({ q: words }, true)}
        />
        <select aria-label="Status" value={status ?? ''} onChange={({ target }) => change({ status: target.value })}>
          <option value="">Any status</option>
          {STATUSES.map((name) => (
            <option key={name} value={name}>
              {statusLabel(name)}
            </option>
          ))}
        </select>
        <ProjectFilter />
      </search>
      <Loaded query={query}>
        {({ runs, next }) => (
          <>
            {runs.length > 0 ? (
              <div className="card flush" aria-busy={query.isPlaceholderData}>
                <Table label="Runs" columns={['Ticket', 'Status', '~Project', '~#Cost', '#Started']}>
                  {runs.map((run) => (
                    <Row key={run.id} run={run} />
                  ))}
                </Table>
              </div>
            ) : q || status || project || before ? (
              <Empty title="No run matches">
                <Link to="/runs">Show all runs</Link>
              </Empty>
            ) : (
              <Empty title="No runs yet">
                Start one here, or with <code>andon run "what is wrong"</code> in a repository.
              </Empty>
            )}
            <Pager next={next} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
