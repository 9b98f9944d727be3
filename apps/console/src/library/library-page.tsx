import { urlOf } from '@andon/client/browser';
import type { DefinitionCheck, DefinitionSummary, LibraryView } from '@andon/protocol';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useRead } from '../api/client';
import { Card, Page } from '../parts/layout';
import { Loaded, Problem } from '../parts/states';
import { Badge } from '../parts/status';
import { useMay } from '../shell/session';
import { Table, withNote } from '../parts/table';

const KINDS = { workflow: 'Workflows', agent: 'Agents', skill: 'Skills', scorer: 'Scorers' };

export const describeProblems = ({ problems }: DefinitionCheck): string =>
  problems.map(({ file, line, message }) => `${file}:${line}: ${message}`).join('\n');

export function Edit({ edit }: Pick<DefinitionSummary, 'edit'>): ReactNode {
  if (edit === 'outdated') return <Badge tone="call">Edited, and the built-in one is newer</Badge>;
  return edit && <Badge tone="idle">Edited</Badge>;
}

const nameOf = ({ name, path, library, role, description, edit }: DefinitionSummary): ReactNode => (
  <>
    <Link to={urlOf('/library/definition', { path, library })}>{name}</Link>{' '}
    {role && <span className="count">{role}</span>} <Edit edit={edit} />
    <div className="about">{description}</div>
  </>
);

function Content({ view: { libraries, definitions, problems } }: { view: LibraryView }): ReactNode {
  return (
    <>
      {problems.length > 0 && (
        <Problem error={new Error(`No run starts until this is fixed:\n${describeProblems({ problems })}`)} />
      )}
      {Object.entries(KINDS).map(([kind, title]) => {
        const inUse = definitions.filter((each) => each.kind === kind && each.replacedBy === null);
        return (
          inUse.length > 0 && (
            <Card key={kind} title={title}>
              <Table
                label={title}
                rows={inUse}
                columns={[
                  ['Name', 'main', nameOf],
                  ['Library', 'number muted', ({ library }) => library],
                ]}
              />
            </Card>
          )
        );
      })}
      <Card title="Libraries">
        <Table
          label="Libraries"
          rows={libraries}
          rowStyle="wraps"
          columns={[
            ['Name', 'main', ({ name, description }) => withNote(<strong>{name}</strong>, description)],
            [
              'Applies to',
              'nowrap',
              (each) => [...each.languages, ...each.frameworks].join(', ') || 'every repository',
            ],
            ['Origin', 'number muted', ({ origin }) => origin],
          ]}
        />
      </Card>
    </>
  );
}

export function LibraryPage(): ReactNode {
  const create = useMay('admin') && (
    <Link className="button" to="/library/definition">
      New definition
    </Link>
  );
  return (
    <Page
      title="Library"
      about="The workflows, agents, skills and scorers that new runs use. An edit changes no run that has started."
      actions={create}
    >
      <Loaded query={useRead(['library'], (api) => api.library())}>{(view) => <Content view={view} />}</Loaded>
    </Page>
  );
}
