import { useState, type ReactNode } from 'react';
import { useTally } from '../api/runs';

interface Titled {
  title: string;
  about?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, about, actions, children }: Titled): ReactNode {
  const waiting = useTally().data?.inbox;
  return (
    <>
      <title>{`${waiting ? `(${waiting}) ` : ''}${title} · Andon`}</title>
      <header className="heading">
        <div>
          <h1>{title}</h1>
          {about && <div className="about">{about}</div>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </>
  );
}

export const Card = ({ title, about, actions, children }: Titled): ReactNode => (
  <section className="card">
    <header className="heading">
      <div>
        <h2>{title}</h2>
        {about && <div className="about">{about}</div>}
      </div>
      {actions && <div className="row">{actions}</div>}
    </header>
    {children}
  </section>
);

/** A column whose name starts with `#` holds numbers. One that starts with `~` is left out on a phone. */
export function Table({
  label,
  columns,
  children,
}: {
  label: string;
  columns: string[];
  children: ReactNode;
}): ReactNode {
  const classOf = (column: string): string =>
    `${column.includes('#') ? 'number' : ''} ${column.includes('~') ? 'wide' : ''}`;
  return (
    <div className="scroller" role="group" aria-label={label} tabIndex={0}>
      <table className="table">
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col" className={classOf(column)}>
                {column.replace(/^[#~]+/, '')}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

/** A term without a value is left out. */
export const Facts = ({ facts, large }: { facts: Record<string, ReactNode>; large?: boolean }): ReactNode => (
  <dl className={large ? 'figures' : 'facts'}>
    {Object.entries(facts).map(
      ([term, value]) =>
        (value || value === 0) && (
          <div key={term}>
            <dt>{term}</dt>
            <dd>{value}</dd>
          </div>
        ),
    )}
  </dl>
);

interface FoldProps {
  summary: ReactNode;
  className?: string;
  startsOpen?: boolean;
  children: ReactNode;
}

/** Its content is neither fetched nor drawn while it is shut. */
export function Fold({ summary, className = 'fold', startsOpen = false, children }: FoldProps): ReactNode {
  const [open, setOpen] = useState(startsOpen);
  return (
    <details className={className} open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {open && children}
    </details>
  );
}
