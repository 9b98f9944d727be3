import { urlOf } from '@andon/client/browser';
import type { ProjectView } from '@andon/protocol';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { Card, Facts, Page } from '../parts/layout';
import { Loaded, Problem } from '../parts/states';
import { Badge } from '../parts/status';
import { OutsideLink } from '../parts/text';
import { Ago, Moment } from '../parts/time';
import { StartLink } from '../runs/start-page';
import { NoProjects, useProjects } from './projects';
import { Table } from '../parts/table';

function Project({ project }: { project: ProjectView }): ReactNode {
  const { name, delivery, label, mention, repositories, schedules, problems } = project;
  const hasForge = repositories.some(({ forge }) => forge !== null);
  const actions = (
    <>
      <Link className="button" to={urlOf('/runs', { project: name })}>
        Runs
      </Link>
      <StartLink project={name} />
    </>
  );
  const facts = {
    Delivery: (
      <Badge tone={delivery ? 'good' : 'idle'}>{delivery ? 'Opens pull requests' : 'Off: nothing is pushed'}</Badge>
    ),
    'Label that starts a run': hasForge && <code>{label}</code>,
    'Mention that starts a run': hasForge && <code>{mention}</code>,
    ...Object.fromEntries(
      schedules.map((schedule) => [
        `Schedule ${schedule.name}`,
        <>
          <code>{schedule.cron}</code> {schedule.timezone}, next{' '}
          {schedule.nextAt ? <Moment at={schedule.nextAt} /> : 'never'}
        </>,
      ]),
    ),
  };
  return (
    <Card title={name} actions={actions}>
      <div className="stack above">
        {problems.length > 0 && <Problem error={new Error(problems.join('\n'))} />}
        <Facts facts={facts} />
      </div>
      <Table
        label={`Repositories of ${name}`}
        rows={repositories}
        columns={[
          ['Repository', 'main', ({ url }) => <OutsideLink url={url}>{url}</OutsideLink>],
          ['Forge', 'muted wide', ({ forge }) => forge ?? 'none'],
          ['Last polled', 'number muted', ({ polledAt }) => (polledAt ? <Ago at={polledAt} /> : 'never')],
        ]}
      />
    </Card>
  );
}

export const ProjectsPage = (): ReactNode => (
  <Page title="Projects" about="As config.yaml declares them.">
    <Loaded query={useProjects()}>
      {(projects) =>
        projects.length === 0 ? (
          <NoProjects />
        ) : (
          projects.map((project) => <Project key={project.name} project={project} />)
        )
      }
    </Loaded>
  </Page>
);
