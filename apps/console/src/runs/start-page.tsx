import { urlOf } from '@andon/client/browser';
import type { ProjectView } from '@andon/protocol';
import type { ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import { api, useAction, useRead } from '../api/client';
import { useDraft } from '../parts/draft';
import { Field, Form, options, useFilters, type Values } from '../parts/forms';
import { Page } from '../parts/layout';
import { Loaded, Problem } from '../parts/states';
import { NoProjects, useProjects } from '../projects/projects';
import { Needs, useMay } from '../shell/session';
import { forgetKeyOfStart, keyOfStart } from './start-key';

export const StartLink = ({ project }: { project?: string }): ReactNode =>
  useMay('operator') && (
    <Link className="button primary" to={urlOf('/runs/new', { project })}>
      Start a run
    </Link>
  );

function StartForm({ projects }: { projects: ProjectView[] }): ReactNode {
  const navigate = useNavigate();
  const [filters, change] = useFilters();
  const project = projects.find(({ name }) => name === filters.project) ?? projects[0];
  const workflows =
    useRead(['library'], (api) => api.library()).data?.definitions.filter(({ kind }) => kind === 'workflow') ?? [];
  const [ticket = '', keep] = useDraft<string>('ticket');
  const start = useAction(
    (values: Values) => api.startTicket({ ...values, ticket }, keyOfStart(values)),
    ({ id }) => {
      keep();
      forgetKeyOfStart();
      return navigate(`/runs/${id}`);
    },
  );
  if (!project) return <NoProjects />;
  return (
    <Form className="card stack" onValues={start.mutate}>
      <Field label="Ticket">
        <textarea
          name="ticket"
          rows={10}
          required
          autoFocus
          value={ticket}
          onChange={({ target }) => keep(target.value)}
          placeholder="What is wrong or missing, and how to tell when it is right. Or the URL of an issue."
        />
      </Field>
      <div className="fields">
        <Field label="Project">
          <select
            name="project"
            value={project.name}
            onChange={({ target }) => change({ project: target.value }, true)}
          >
            {options(projects.map(({ name }) => name))}
          </select>
        </Field>
        {project.repositories.length > 1 && (
          <Field label="Repository">
            <select name="repository" key={project.name}>
              <option value="">The one that the ticket names</option>
              {options(project.repositories.map(({ name, url }) => name ?? url))}
            </select>
          </Field>
        )}
        <Field label="Workflow">
          <select name="workflow">
            <option value="">The repository's own</option>
            {options(workflows.map(({ name }) => name))}
          </select>
        </Field>
        <Field label="Name in your tracker (optional)">
          <input name="ref" maxLength={100} />
        </Field>
      </div>
      <Problem error={start.error} />
      <div className="row">
        <button className="primary" disabled={start.isPending}>
          {start.isPending ? 'Starting…' : 'Start'}
        </button>
        <span className="about">
          {project.delivery
            ? 'If the gate accepts, Andon opens a pull request.'
            : 'Delivery is off, so nothing is pushed.'}
        </span>
      </div>
    </Form>
  );
}

export const StartPage = (): ReactNode => (
  <Page title="Start a run">
    <Needs role="operator">
      <Loaded query={useProjects()}>{(projects) => <StartForm projects={projects} />}</Loaded>
    </Needs>
  </Page>
);
