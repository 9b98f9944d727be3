import type { CredentialView } from '@andon/protocol';
import type { ReactNode } from 'react';
import { api, useAction, useRead } from '../api/client';
import { Confirm, DialogButton, Field, Form, type Values } from '../parts/forms';
import { Card, Page } from '../parts/layout';
import { Loaded, Problem } from '../parts/states';
import { Badge, type Tone } from '../parts/status';
import { Prose } from '../parts/text';
import { Ago } from '../parts/time';
import { Needs } from '../shell/session';
import { Sessions } from './sessions';
import { Tokens } from './tokens';
import { Table, withNote } from '../parts/table';

const STATES: Record<CredentialView['state'], [Tone, string]> = {
  stored: ['good', 'Stored'],
  environment: ['good', 'In the environment'],
  unset: ['idle', 'Not set'],
  unreadable: ['bad', 'Unreadable'],
};

function StoreForm({ credential, onClose }: { credential: CredentialView; onClose: () => void }): ReactNode {
  const store = useAction(({ value = '' }: Values) => api.storeCredential(credential.name, value), onClose);
  const field = { name: 'value', required: true, autoComplete: 'off', spellCheck: false };
  return (
    <Form className="stack" onValues={store.mutate}>
      <Field label="Value">
        {credential.multiline ? (
          <textarea {...field} className="editor" rows={8} />
        ) : (
          <input {...field} type="password" />
        )}
      </Field>
      <p className="about">It is given to: {credential.holders.join(', ')}.</p>
      <Problem error={store.error} />
      <button className="primary" disabled={store.isPending}>
        Store
      </button>
    </Form>
  );
}

const stateOf = ({ state, updatedAt, updatedBy }: CredentialView): ReactNode =>
  withNote(
    <Badge tone={STATES[state][0]}>{STATES[state][1]}</Badge>,
    updatedAt && (
      <>
        <Ago at={updatedAt} /> by {updatedBy}
      </>
    ),
  );

function buttonsOf(credential: CredentialView): ReactNode {
  const { name, state } = credential;
  const isStored = state === 'stored' || state === 'unreadable';
  return (
    <>
      {isStored && (
        <Confirm
          label="Remove"
          question={`Remove ${name}?`}
          consequence="Steps that need it will stop for a person, unless their service has it in its environment."
          act={() => api.removeCredential(name)}
        />
      )}{' '}
      <DialogButton label={isStored ? 'Replace' : 'Store'} title={`Store ${name}`}>
        {(close) => <StoreForm credential={credential} onClose={close} />}
      </DialogButton>
    </>
  );
}

const Credentials = (): ReactNode => (
  <Card title="For other services" about="A stored value is encrypted, and nobody can read it back.">
    <Loaded query={useRead(['credentials'], (api) => api.credentials())}>
      {(credentials) => (
        <Table
          label="Credentials"
          rows={credentials}
          rowStyle="wraps"
          columns={[
            [
              'Name',
              'main',
              ({ name, purpose }) => withNote(<strong className="mono">{name}</strong>, <Prose text={purpose} />),
            ],
            ['State', 'nowrap', stateOf],
            ['Change', 'number', buttonsOf],
          ]}
        />
      )}
    </Loaded>
  </Card>
);

export const CredentialsPage = (): ReactNode => (
  <Page title="Credentials">
    <Needs role="admin">
      <Credentials />
      <Tokens />
      <Sessions />
    </Needs>
  </Page>
);
