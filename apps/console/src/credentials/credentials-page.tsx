import type { CredentialView } from '@andon/protocol';
import { useState, type ReactNode } from 'react';
import { api, useAction, useRead } from '../api/client';
import { Confirm, Dialog, Field, Form, type Values } from '../parts/forms';
import { Card, Page, Table } from '../parts/layout';
import { Loaded, Problem } from '../parts/states';
import { Badge, type Tone } from '../parts/status';
import { Prose } from '../parts/text';
import { Ago } from '../parts/time';
import { Needs } from '../shell/session';
import { Sessions } from './sessions';
import { Tokens } from './tokens';

const STATES: Record<CredentialView['state'], [Tone, string]> = {
  stored: ['good', 'Stored'],
  environment: ['good', 'In the environment'],
  unset: ['idle', 'Not set'],
  unreadable: ['bad', 'Unreadable'],
};

function StoreDialog({ credential, onClose }: { credential: CredentialView; onClose: () => void }): ReactNode {
  const store = useAction(({ value = '' }: Values) => api.storeCredential(credential.name, value), onClose);
  const field = { name: 'value', required: true, autoComplete: 'off', spellCheck: false };
  return (
    <Dialog title={`Store ${credential.name}`} onClose={onClose}>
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
    </Dialog>
  );
}

function Row({ credential }: { credential: CredentialView }): ReactNode {
  const [storing, setStoring] = useState(false);
  const { name, purpose, state, updatedAt, updatedBy } = credential;
  const isStored = state === 'stored' || state === 'unreadable';
  return (
    <tr className="wraps">
      <td className="main">
        <strong className="mono">{name}</strong>
        <div className="about">
          <Prose text={purpose} />
        </div>
      </td>
      <td className="nowrap">
        <Badge tone={STATES[state][0]}>{STATES[state][1]}</Badge>
        {updatedAt && (
          <div className="about">
            <Ago at={updatedAt} /> by {updatedBy}
          </div>
        )}
      </td>
      <td className="number">
        {isStored && (
          <Confirm
            label="Remove"
            question={`Remove ${name}?`}
            consequence="Steps that need it will stop for a person, unless their service has it in its environment."
            act={() => api.removeCredential(name)}
          />
        )}{' '}
        <button type="button" onClick={() => setStoring(true)}>
          {isStored ? 'Replace' : 'Store'}
        </button>
        {storing && <StoreDialog credential={credential} onClose={() => setStoring(false)} />}
      </td>
    </tr>
  );
}

const Credentials = (): ReactNode => (
  <Card title="For other services" about="A stored value is encrypted, and nobody can read it back.">
    <Loaded query={useRead(['credentials'], (api) => api.credentials())}>
      {(credentials) => (
        <Table label="Credentials" columns={['Name', 'State', '#Change']}>
          {credentials.map((credential) => (
            <Row key={credential.name} credential={credential} />
          ))}
        </Table>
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
