import type { AccessRole, TokenView } from '@andon/protocol';
import { useState, type ReactNode } from 'react';
import { api, useAction, useRead } from '../api/client';
import { Confirm, Dialog, Field, Form, type Values } from '../parts/forms';
import { Card, Table } from '../parts/layout';
import { Empty, Loaded, Problem } from '../parts/states';
import { Badge } from '../parts/status';
import { Ago, Moment } from '../parts/time';
import { sentence } from '../parts/units';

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
          <select name="role">
            <option>viewer</option>
            <option>operator</option>
            <option>admin</option>
          </select>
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

const Row = ({ token }: { token: TokenView }): ReactNode => (
  <tr className="wraps">
    <td className="main">
      <strong className="mono">{token.name}</strong>
      <div className="about">
        {token.role}, made by {creatorsOf(token).join(' through ')}
      </div>
    </td>
    <td>
      <Badge tone={token.state === 'active' ? 'good' : 'idle'}>{sentence(token.state)}</Badge>
    </td>
    <td className="wide nowrap muted">{token.lastUsedAt ? <Ago at={token.lastUsedAt} /> : 'never'}</td>
    <td className="wide nowrap muted">
      <Moment at={token.expiresAt} />
    </td>
    <td className="number">
      <Confirm
        label="Revoke"
        question={`Revoke ${token.name}?`}
        consequence="Whatever uses this token is refused from its next request on."
        act={() => api.revokeToken(token.name)}
      />
    </td>
  </tr>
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
          <option value="">Made by anyone</option>
          {creators.map((creator) => (
            <option key={creator}>{creator}</option>
          ))}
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
      <Table label="Tokens" columns={['Name', 'State', '~Last used', '~Expires', '#Change']}>
        {shown.map((token) => (
          <Row key={token.name} token={token} />
        ))}
      </Table>
    </>
  );
}

export function Tokens(): ReactNode {
  const [creating, setCreating] = useState(false);
  const button = (
    <button type="button" onClick={() => setCreating(true)}>
      New token
    </button>
  );
  return (
    <Card title="API tokens" about="For the command line on another machine, and for automation." actions={button}>
      <Loaded query={useRead(['tokens'], (api) => api.tokens())}>
        {(tokens) => (tokens.length === 0 ? <Empty title="No tokens" /> : <List tokens={tokens} />)}
      </Loaded>
      {creating && (
        <Dialog title="New token" onClose={() => setCreating(false)}>
          <Create />
        </Dialog>
      )}
    </Card>
  );
}
