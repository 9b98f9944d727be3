import type { RunSearchResult } from '@andon/protocol';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useRun, useRunSearch, useRunCounts } from '../api/runs';
import { Pager, useFilters } from '../parts/forms';
import { Page } from '../parts/layout';
import { Empty, Loaded } from '../parts/states';
import { Ago } from '../parts/time';
import { counted, dollars, repositoryName } from '../parts/units';
import { StartLink } from '../runs/start-page';
import { Stop } from './stop';

function Waiting({ found }: { found: RunSearchResult }): ReactNode {
  const query = useRun(found.id);
  return (
    <article className="card waiting" aria-label={found.title}>
      <header>
        <h2>
          <Link to={`/runs/${found.id}`}>{found.title}</Link>
        </h2>
        <div className="about dotted">
          <span>{found.project ?? repositoryName(found.repository)}</span>
          {found.ref && <span>{found.ref}</span>}
          <span className="mono">{found.id}</span>
          <span>{dollars(found.costUsd, query.data?.costEstimated)} so far</span>
          {query.data && (
            <span>
              stopped <Ago at={query.data.updatedAt} />
            </span>
          )}
        </div>
      </header>
      <Loaded query={query}>{(run) => <Stop run={run} />}</Loaded>
    </article>
  );
}

export function InboxPage(): ReactNode {
  const [{ before }] = useFilters();
  const query = useRunSearch({ status: 'inbox', before, limit: '10' });
  const { inbox = 0, active = 0 } = useRunCounts().data ?? {};
  const about = inbox > 0 && `${counted(inbox, 'run')} ${inbox === 1 ? 'needs' : 'need'} a person.`;
  return (
    <Page title="Inbox" about={about} actions={<StartLink />}>
      <Loaded query={query}>
        {({ runs, next }) => (
          <>
            {runs.length === 0 && (
              <Empty title={before ? 'No older run is waiting' : 'Nothing needs you'}>
                A run comes here when it has a question, or when a control stops it.{' '}
                {active > 0 && <Link to="/runs?status=active">Watch {counted(active, 'active run')}.</Link>}
              </Empty>
            )}
            {runs.map((found) => (
              <Waiting key={found.id} found={found} />
            ))}
            <Pager next={next} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
