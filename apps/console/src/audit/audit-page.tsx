import { urlOf } from '@andon/client/browser';
import type { ReactNode } from 'react';
import { useRead } from '../api/client';
import { Download } from '../parts/download';
import { Field, Form, Pager, useFilters, type Values } from '../parts/forms';
import { Page } from '../parts/layout';
import { Empty, Loaded, Problem } from '../parts/states';
import { Ago } from '../parts/time';
import { counted, sentence } from '../parts/units';
import { Events } from './events';

const EXAMPLES = { run: 'run-…', project: '', actor: 'user:…', type: 'guard.*', commit: '' };
const TIMES = ['since', 'until'];
const NAMES = [...Object.keys(EXAMPLES), ...TIMES];

/** The form takes local times, and the address holds them with their zone, so that a link means the same to all. */
function localOf(instant = ''): string {
  const at = new Date(instant);
  if (Number.isNaN(at.getTime())) return '';
  return new Date(at.getTime() - at.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

const filterOf = (values: Values): Values =>
  Object.fromEntries(
    NAMES.map((name) => {
      const value = values[name]?.trim();
      return [name, value && TIMES.includes(name) ? (new Date(value).toJSON() ?? value) : value];
    }),
  );

const Signing = (): ReactNode => (
  <Loaded query={useRead(['audit status'], (api) => api.auditStatus())}>
    {({ contradiction, signedAt, signedEvents, keyId, epoch }) => (
      <>
        {contradiction !== null && <Problem error={new Error(`The log is no longer being signed. ${contradiction}`)} />}
        <p className="about">
          {signedAt ? (
            <>
              The last checkpoint, <Ago at={signedAt} />, covers {counted(signedEvents, 'event')}
            </>
          ) : (
            'Nothing is signed yet'
          )}
          {epoch > 1 && `, in epoch ${epoch}`}. The key is <code>{keyId.slice(0, 16)}</code>. This page trusts the
          server: <code>andon audit verify</code> checks an export without it.
        </p>
      </>
    )}
  </Loaded>
);

export function AuditPage(): ReactNode {
  const [filters, change] = useFilters();
  const filter = filterOf(filters);
  const page = { ...filter, cursor: filters.before, limit: 50 };
  const query = useRead(['audit', page], (api) => api.auditEvents(page));
  const search = (values: Values): void => {
    change(filterOf(values));
    void query.refetch();
  };
  const downloads = (
    <>
      <Download className="button" url={urlOf('/api/audit/events/download', { ...filter, format: 'csv' })}>
        Matches as CSV
      </Download>
      <Download className="button" url="/api/audit/export">
        Export the signed log
      </Download>
    </>
  );
  return (
    <Page title="Audit" actions={downloads}>
      <Signing />
      <Form role="search" className="card fields filters" onValues={search}>
        {Object.entries(EXAMPLES).map(([name, example]) => (
          <Field key={name} label={sentence(name)}>
            <input key={filter[name]} name={name} defaultValue={filter[name]} placeholder={example} />
          </Field>
        ))}
        {TIMES.map((name) => (
          <Field key={name} label={sentence(name)}>
            <input key={filter[name]} name={name} type="datetime-local" defaultValue={localOf(filter[name])} />
          </Field>
        ))}
        <button className="primary">Search</button>
      </Form>
      <Loaded query={query}>
        {({ events, next }) => (
          <>
            {events.length === 0 ? (
              <Empty title="No event matches" />
            ) : (
              <div className="card flush">
                <Events events={events} />
              </div>
            )}
            <Pager next={next} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
