import { useState, type ReactNode } from 'react';
import { useRunCounts } from '../api/runs';

interface Titled {
  title: string;
  about?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

const Heading = ({ title, about, actions }: Omit<Titled, 'title' | 'children'> & { title: ReactNode }): ReactNode => (
  <header className="heading">
    <div>
      {title}
      {about && <div className="about">{about}</div>}
    </div>
    {actions && <div className="row">{actions}</div>}
  </header>
);

export function Page({ title, children, ...heading }: Titled): ReactNode {
  const waiting = useRunCounts().data?.inbox;
  return (
    <>
      <title>{`${waiting ? `(${waiting}) ` : ''}${title} · Andon`}</title>
      <Heading title={<h1>{title}</h1>} {...heading} />
      {children}
    </>
  );
}

export const Card = ({ title, children, ...heading }: Titled): ReactNode => (
  <section className="card">
    <Heading title={<h2>{title}</h2>} {...heading} />
    {children}
  </section>
);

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
