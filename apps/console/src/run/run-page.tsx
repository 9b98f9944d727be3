import type { ReactNode } from 'react';
import { NavLink, useParams } from 'react-router';
import { useRun, type Run } from '../api/runs';
import { CancelRun } from '../inbox/respond';
import { Stop } from '../inbox/stop';
import { Card, Page } from '../parts/layout';
import { Loaded } from '../parts/states';
import { Badge, outcomeOf, Status, toneOf } from '../parts/status';
import { Prose } from '../parts/text';
import { Ago, Moment } from '../parts/time';
import { repositoryName, sentence } from '../parts/units';
import { RunScores } from '../scores/scores';
import { Changes } from './diff/changes';
import { Graph } from './graph';
import { Guards } from './guards';
import { StoredRecord } from './record';
import { RunFacts } from './run-facts';
import { Screenshots } from './screenshots';
import { Ticket } from './ticket';
import { Timeline } from './timeline';

function StatusNotice({ run }: { run: Run }): ReactNode {
  if (run.status === 'needs_human') {
    return (
      <section className="card waiting" aria-label="Why it stopped">
        <Stop run={run} />
      </section>
    );
  }
  if (run.reason) {
    return (
      <div className="notice bad">
        <Prose text={run.reason.message} />
      </div>
    );
  }
  return (
    run.pausedUntil && (
      <p className="notice idle">
        <span>
          Paused by a limit. It goes on by itself at <Moment at={run.pausedUntil} />.
        </span>
      </p>
    )
  );
}

function tabsOf(run: Run): { path: string; name: string; count?: number; content: ReactNode }[] {
  const pictured = run.steps.filter(({ evidence }) => evidence.length > 0).toReversed();
  const pictures = pictured.map((step) => (
    <Card
      key={run.steps.indexOf(step)}
      title={`Review ${step.attempt} by ${step.node}`}
      about={step.summary && <Prose text={step.summary} />}
      actions={<Badge tone={toneOf(step)}>{sentence(outcomeOf(step))}</Badge>}
    >
      <Screenshots evidence={step.evidence} />
    </Card>
  ));
  return [
    { path: '', name: 'Steps', content: <Timeline run={run} /> },
    { path: 'diff', name: 'Diff', count: run.files.length, content: <Changes run={run} /> },
    ...(pictured.length > 0 ? [{ path: 'screenshots', name: 'Screenshots', content: pictures }] : []),
    { path: 'guards', name: 'Guards', content: <Guards run={run} /> },
    { path: 'ticket', name: 'Ticket', content: <Ticket run={run} /> },
    { path: 'scores', name: 'Scores', content: <RunScores run={run} /> },
    { path: 'record', name: 'Record', content: <StoredRecord run={run} /> },
  ];
}

function RunContent({ run, tab }: { run: Run; tab: string }): ReactNode {
  const tabs = tabsOf(run);
  return (
    <>
      <StatusNotice run={run} />
      <section className="card flush progress" aria-label="Progress">
        <Graph run={run} />
        <RunFacts run={run} />
      </section>
      <nav className="tabs" aria-label="Parts of the run">
        {tabs.map(({ path, name, count }) => (
          <NavLink key={path} to={`/runs/${run.id}${path && `/${path}`}`} end>
            {name} {count ? <span className="count">{count}</span> : null}
          </NavLink>
        ))}
      </nav>
      {(tabs.find(({ path }) => path === tab) ?? tabs[0])?.content}
    </>
  );
}

export function RunPage(): ReactNode {
  const { id = '', tab = '' } = useParams();
  const query = useRun(id);
  const { data: run } = query;
  const about = run && (
    <div className="row">
      <span role="status">
        <Status status={run.status} />
      </span>
      <div className="dotted">
        <span className="mono">{run.id}</span>
        <span>{run.project ?? repositoryName(run.repository)}</span>
        {run.ref && <span>{run.ref}</span>}
        <span>{run.workflow} workflow</span>
        <Ago at={run.createdAt} />
      </div>
    </div>
  );
  return (
    <Page
      title={run?.title ?? 'Run'}
      about={about}
      actions={run && run.status !== 'needs_human' && <CancelRun run={run} />}
    >
      <Loaded query={query}>{(loaded) => <RunContent key={id} run={loaded} tab={tab} />}</Loaded>
    </Page>
  );
}
