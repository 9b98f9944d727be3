import type { AccessRole, TokenView } from '@andon/protocol';
import { useState, type ReactNode } from 'react';
import { api, useAction, useRead } from '../api/client';
import { Confirm, DialogButton, Field, Form, options, type Values } from '../parts/forms';
import { Card } from '../parts/layout';
import { Empty, Loaded, Problem } from '../parts/states';
import { Badge } from '../parts/status';
import { Ago, Moment } from '../parts/time';
import { sentence } from '../parts/units';
import { Table, withNote } from '../parts/table';

function Create(): ReactNode {
  const create = useAction(({ name = '', role, days }: Values) =>
    api.createToken({ name, role: role as AccessRole, days: Number(days) }),
  );
  if (create.data) {
    return (
      <Field label="Copy the token now. It is not shown again.">
        <input
          className="mono"
          readOnly
          autoFocus
          value={create.data.token}
          onFocus={({ target }) => target.select()}
        />
      </Field>
    );
  }
  return (
    <Form className="stack" onValues={create.mutate}>
      <Field label="Name">
        <input name="name" required placeholder="nightly-ci" />
      </Field>
      <div className="fields">
        <Field label="Role">
          <select name="role">{options(['viewer', 'operator', 'admin'])}</select>
        </Field>
        <Field label="Days until it expires">
          <input name="days" type="number" required min={1} defaultValue={90} />
        </Field>
      </div>
      <Problem error={create.error} />
      <button className="primary" disabled={create.isPending}>
        Create
      </button>
    </Form>
  );
}

const creatorsOf = ({ creators, createdBy }: TokenView): string[] => creators ?? [createdBy];

const nameOf = (token: TokenView): ReactNode =>
  withNote(
    <strong className="mono">{token.name}</strong>,
    `${token.role}, made by ${creatorsOf(token).join(' through ')}`,
  );

const revokeButton = ({ name }: TokenView): ReactNode => (
  <Confirm
    label="Revoke"
    question={`Revoke ${name}?`}
    consequence="Whatever uses this token is refused from its next request on."
    act={() => api.revokeToken(name)}
  />
);

function List({ tokens }: { tokens: TokenView[] }): ReactNode {
  const [chosen, choose] = useState('');
  const creators = [...new Set(tokens.flatMap(creatorsOf))].sort();
  const createdBy = creators.includes(chosen) ? chosen : '';
  const shown = tokens.filter((token) => !createdBy || creatorsOf(token).includes(createdBy));
  return (
    <>
      <div className="row">
        <select aria-label="Made by" value={createdBy} onChange={({ target }) => choose(target.value)}>
          {options([['', 'Made by anyone'], ...creators])}
        </select>
        {createdBy && (
          <Confirm
            label="Revoke all"
            question={`Revoke every token of ${createdBy}?`}
            consequence="That includes tokens made with those tokens. Whatever uses one is refused from its next request on."
            act={() => api.revokeTokensOf(createdBy)}
          />
        )}
      </div>
      <Table
        label="Tokens"
        rows={shown}
        keyOf={({ name }) => name}
        rowStyle="wraps"
        columns={[
          ['Name', 'main', nameOf],
          ['State', '', ({ state }) => <Badge tone={state === 'active' ? 'good' : 'idle'}>{sentence(state)}</Badge>],
          ['Last used', 'wide nowrap muted', ({ lastUsedAt }) => (lastUsedAt ? <Ago at={lastUsedAt} /> : 'never')],
          ['Expires', 'wide nowrap muted', ({ expiresAt }) => <Moment at={expiresAt} />],
          ['Change', 'number', revokeButton],
        ]}
      />
    </>
  );
}

export function Tokens(): ReactNode {
  const button = (
    <DialogButton label="New token" title="New token">
      {() => <Create />}
    </DialogButton>
  );
  return (
    <Card title="API tokens" about="For the command line on another machine, and for automation." actions={button}>
      <Loaded query={useRead(['tokens'], (api) => api.tokens())}>
        {(tokens) => (tokens.length === 0 ? <Empty title="No tokens" /> : <List tokens={tokens} />)}
      </Loaded>
    </Card>
  );
}
