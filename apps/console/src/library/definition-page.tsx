import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { api, useRead } from '../api/client';
import { Confirm, useFilters } from '../parts/forms';
import { Fold, Page } from '../parts/layout';
import { Loaded } from '../parts/states';
import { Badge } from '../parts/status';
import { Output } from '../parts/text';
import { Needs, useMay } from '../shell/session';
import { Editor } from './editor';
import { Edit } from './library-page';

function Stored({ path, library }: { path: string; library?: string }): ReactNode {
  const navigate = useNavigate();
  const query = useRead(['definition', path, library], (api) => api.definition({ path, library }));
  const { data } = query;
  const drop = useMay('admin') && data?.origin === 'saved' && (
    <Confirm
      label="Drop the saved version"
      question={`Drop ${path}?`}
      consequence="New runs use the file that it replaced, if there is one."
      act={() => api.resetDefinition(path).then(() => navigate('/library'))}
    />
  );
  const about = data && (
    <div className="row">
      <span className="mono">{path}</span>
      {data.origin === 'saved' ? <Badge tone="good">Saved</Badge> : <span>in {data.library}</span>}
      <Edit edit={data.edit} />
    </div>
  );
  return (
    <Page title={data?.name ?? 'Definition'} about={about} actions={drop}>
      <Loaded query={query}>
        {(definition) => (
          <>
            <Editor stored={definition} />
            {definition.builtInText !== null && (
              <Fold summary="The built-in version">
                <Output text={definition.builtInText} />
              </Fold>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}

export function DefinitionPage(): ReactNode {
  const [{ path, library }] = useFilters();
  if (path) return <Stored key={path} path={path} library={library} />;
  return (
    <Page title="New definition">
      <Needs role="admin">
        <Editor />
      </Needs>
    </Page>
  );
}
