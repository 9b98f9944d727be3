import type { RunArtifact } from '@andon/protocol';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { api, useAction, useRead } from '../api/client';
import { artifactUrl, type Run } from '../api/runs';
import { Download } from '../parts/download';
import { Dialog, Field, Form, type Values } from '../parts/forms';
import { Card } from '../parts/layout';
import { Loaded, Problem } from '../parts/states';
import { Ago } from '../parts/time';
import { counted, number } from '../parts/units';
import { useMay } from '../shell/session';
import { Table } from '../parts/table';

/** Later runs need these too, so the API refuses to purge them. */
const SHARED = ['brief', 'skill'];

function Purge({ artifact, onClose }: { artifact: RunArtifact; onClose: () => void }): ReactNode {
  const purge = useAction(({ reason = '' }: Values) => api.purge(artifact.hash, reason));
  const kept = purge.data?.sharedChunks;
  return (
    <Dialog title={`Purge this ${artifact.kind}?`} onClose={onClose}>
      {purge.data ? (
        <p role="status">
          It is purged{kept ? `, except for ${counted(kept, 'part')} that other artifacts hold too` : ''}.
        </p>
      ) : (
        <Form className="stack" onValues={purge.mutate}>
          <p>
            Its content is deleted permanently, from every run that names it. The log keeps its hash, and still
            verifies.
          </p>
          <Field label="Reason, which stays in the log permanently">
            <input name="reason" required maxLength={500} />
          </Field>
          <Problem error={purge.error} />
          <button className="danger" disabled={purge.isPending}>
            Purge
          </button>
        </Form>
      )}
    </Dialog>
  );
}

const hashOf = ({ hash, purgedAt }: RunArtifact): ReactNode =>
  purgedAt ? hash.slice(0, 12) : <Download url={artifactUrl(hash)}>{hash.slice(0, 12)}</Download>;

/** What is stored of a run. */
export function StoredRecord({ run }: { run: Run }): ReactNode {
  const isAdmin = useMay('admin');
  const [purging, setPurging] = useState<RunArtifact>();
  const query = useRead(['run', run.id, 'artifacts'], (api) => api.artifactsOf(run.id));
  const contentOf = (artifact: RunArtifact): ReactNode => {
    if (artifact.purgedAt)
      return (
        <>
          purged <Ago at={artifact.purgedAt} />
        </>
      );
    if (!isAdmin || SHARED.includes(artifact.kind)) return 'kept';
    return (
      <button type="button" onClick={() => setPurging(artifact)}>
        Purge
      </button>
    );
  };
  const links = (
    <>
      <Link className="button" to={`/audit?run=${run.id}`}>
        {counted(run.seq, 'event')}
      </Link>
      {run.reviewedCommit && (
        <Download className="button" url={`/api/runs/${run.id}/attestation`} name={`${run.id}.intoto.json`}>
          Signed attestation
        </Download>
      )}
    </>
  );
  return (
    <Card title="Artifacts" about="Events name them by hash." actions={links}>
      <Loaded query={query}>
        {(artifacts) => (
          <Table
            label="Artifacts"
            rows={artifacts}
            keyOf={({ hash }) => hash}
            columns={[
              ['Hash', 'mono', hashOf],
              ['Kind', '', ({ kind }) => kind],
              ['Step', 'wide muted', ({ node }) => node],
              ['Bytes', 'wide number', ({ sizeBytes }) => number(sizeBytes)],
              ['Content', 'number muted', contentOf],
            ]}
          />
        )}
      </Loaded>
      {purging && <Purge artifact={purging} onClose={() => setPurging(undefined)} />}
    </Card>
  );
}
