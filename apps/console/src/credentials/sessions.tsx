import type { SessionView } from '@andon/protocol';
import type { ReactNode } from 'react';
import { api, useRead } from '../api/client';
import { Confirm } from '../parts/forms';
import { Card } from '../parts/layout';
import { Empty, Loaded } from '../parts/states';
import { Ago, Moment } from '../parts/time';
import { Table, withNote } from '../parts/table';

const whoOf = ({ name, actor, role, method }: SessionView): ReactNode =>
  withNote(<strong>{name}</strong>, `${actor}, ${role}, by ${method === 'oidc' ? 'the identity provider' : 'a link'}`);

const endButton = ({ id, name }: SessionView): ReactNode => (
  <Confirm
    label="End"
    question={`End this session of ${name}?`}
    consequence="That browser is signed out at once. Tokens that the person made stay until you revoke them."
    act={() => api.endSession(id)}
  />
);

export const Sessions = (): ReactNode => (
  <Card title="Sessions" about="The browsers that are signed in.">
    <Loaded query={useRead(['sessions'], (api) => api.sessions())}>
      {(sessions) =>
        sessions.length === 0 ? (
          <Empty title="No sessions" />
        ) : (
          <Table
            label="Sessions"
            rows={sessions}
            keyOf={({ id }) => id}
            rowStyle="wraps"
            columns={[
              ['Who', 'main', whoOf],
              ['Signed in', 'wide nowrap muted', ({ startedAt }) => <Ago at={startedAt} />],
              ['Expires', 'wide nowrap muted', ({ expiresAt }) => <Moment at={expiresAt} />],
              ['Change', 'number', endButton],
            ]}
          />
        )
      }
    </Loaded>
  </Card>
);
