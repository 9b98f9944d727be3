import type { RunSearchResult } from '@andon/protocol';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useRunSearch } from '../api/runs';
import { options, Pager, useFilters } from '../parts/forms';
import { Page } from '../parts/layout';
import { SearchBox } from '../parts/search-box';
import { Empty, Loaded } from '../parts/states';
import { Status, statusLabel } from '../parts/status';
import { Ago } from '../parts/time';
import { dollars, repositoryName, spoken } from '../parts/units';
import { ProjectFilter } from '../projects/projects';
import { StartLink } from './start-page';
import { Table, withNote } from '../parts/table';

const STATUSES = ['active', 'needs_human', 'ready', 'delivered', 'failed', 'cancelled'];

const ticketOf = ({ id, title, ref, evaluation }: RunSearchResult): ReactNode => (
  <>
    <Link to={`/runs/${id}`}>{title}</Link>
    <div className="about dotted">
      <span className="mono">{id}</span>
      {ref && <span>{ref}</span>}
      {evaluation && <span>part of an eval</span>}
    </div>
  </>
);

const statusOf = ({ status, reasonCode, node }: RunSearchResult): ReactNode =>
  withNote(<Status status={status} />, reasonCode ? spoken(reasonCode) : node && `at ${node}`);

const RunTable = ({ runs }: { runs: RunSearchResult[] }): ReactNode => (
  <Table
    label="Runs"
    rows={runs}
    keyOf={({ id }) => id}
    rowStyle="wraps"
    columns={[
      ['Ticket', 'main', ticketOf],
      ['Status', 'nowrap run-status', statusOf],
      ['Project', 'wide nowrap', ({ project, repository }) => project ?? repositoryName(repository)],
      ['Cost', 'wide number', ({ costUsd }) => dollars(costUsd)],
      ['Started', 'number muted', ({ createdAt }) => <Ago at={createdAt} />],
    ]}
  />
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
          {options(STATUSES.map((name) => [name, statusLabel(name)]))}
        </select>
        <ProjectFilter />
      </search>
      <Loaded query={query}>
        {({ runs, next }) => (
          <>
            {runs.length > 0 ? (
              <div className="card flush" aria-busy={query.isPlaceholderData}>
                <RunTable runs={runs} />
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
