import type { SessionView } from '@andon/protocol';
import type { ReactNode } from 'react';
import { api, useRead } from '../api/client';
import { Confirm } from '../parts/forms';
import { Card, Table } from '../parts/layout';
import { Empty, Loaded } from '../parts/states';
import { Ago, Moment } from '../parts/time';

const Row = ({ session }: { session: SessionView }): ReactNode => (
  <tr className="wraps">
    <td className="main">
      <strong>{session.name}</strong>
      <div className="about">
        {session.actor}, {session.role}, by {session.method === 'oidc' ? 'the identity provider' : 'a link'}
      </div>
    </td>
    <td className="wide nowrap muted">
      <Ago at={session.startedAt} />
    </td>
    <td className="wide nowrap muted">
      <Moment at={session.expiresAt} />
    </td>
    <td className="number">
      <Confirm
        label="End"
        question={`End this session of ${session.name}?`}
        consequence="That browser is signed out at once. Tokens that the person made stay until you revoke them."
        act={() => api.endSession(session.id)}
      />
    </td>
  </tr>
);

export const Sessions = (): ReactNode => (
  <Card title="Sessions" about="The browsers that are signed in.">
    <Loaded query={useRead(['sessions'], (api) => api.sessions())}>
      {(sessions) =>
        sessions.length === 0 ? (
          <Empty title="No sessions" />
        ) : (
          <Table label="Sessions" columns={['Who', '~Signed in', '~Expires', '#Change']}>
            {sessions.map((session) => (
              <Row key={session.id} session={session} />
            ))}
          </Table>
        )
      }
    </Loaded>
  </Card>
);
