import { Component, useEffect, useRef, type ReactNode } from 'react';
import { Link, NavLink, Outlet, useLocation } from 'react-router';
import { queries, send, useAction } from '../api/client';
import { followLog, useLive } from '../api/live';
import { useTally } from '../api/runs';
import { Problem } from '../parts/states';
import lamp from './lamp.svg';
import { useCaller, useMay } from './session';
import { ThemeChoice } from './theme';

const SECTIONS: [name: string, path: string, icon: string][] = [
  ['Inbox', '/', 'M2 9l2-6h8l2 6v4H2zm0 0h3.5l1 2h3l1-2H14'],
  ['Runs', '/runs', 'M4.5 2.5v11l9-5.5z'],
  ['Overview', '/overview', 'M3 13.5v-5m5 5v-11m5 11V6'],
  ['Fleet', '/fleet', 'M2 2.5h12v4H2zm0 7h12v4H2zm2.5-5h.01m-.01 7h.01'],
  ['Audit', '/audit', 'M8 1.5l5.5 2V8c0 3-2.5 5.5-5.5 6.5C5 13.5 2.5 11 2.5 8V3.5zM5.5 8l2 2 3-4'],
  ['Library', '/library', 'M8 4C6.5 2.5 4 2.5 2 3v10c2-.5 4.5-.5 6 1 1.5-1.5 4-1.5 6-1V3c-2-.5-4.5-.5-6 1v10'],
  ['Projects', '/projects', 'M2 3h4l2 2h6v8H2z'],
  ['Credentials', '/credentials', 'M3 7h10v7H3zm2 0V5a3 3 0 0 1 6 0v2'],
];

/** A fault in one page leaves the navigation standing. */
class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError = (cause: Error): { error: Error } => ({
    error: new Error(`The console met a fault of its own: ${cause.message}`),
  });

  override render(): ReactNode {
    return this.state.error ? (
      <Problem error={this.state.error} retry={() => location.reload()} />
    ) : (
      this.props.children
    );
  }
}

function Account(): ReactNode {
  const { name, role } = useCaller();
  const signOut = useAction(() => send('POST', '/api/auth/sign-out').then(() => location.assign('/')));
  return (
    <div className="account">
      <div className="wide">
        <div className="clipped">{name}</div>
        <div className="muted">{role}</div>
      </div>
      <Problem error={signOut.error} />
      <div className="row">
        <ThemeChoice />
        <button type="button" onClick={() => signOut.mutate()}>
          Sign out
        </button>
      </div>
    </div>
  );
}

export function Shell(): ReactNode {
  const { inbox = 0, active = 0 } = useTally().data ?? {};
  const isAdmin = useMay('admin');
  const connected = useLive('connected');
  useEffect(() => {
    const stop = new AbortController();
    void followLog(queries, stop.signal);
    return () => stop.abort();
  }, []);

  // The tabs of a run are one page. On another, the keyboard starts from the content, and not from a link that is gone.
  const page = useLocation().pathname.split('/').slice(0, 3).join('/');
  const shown = useRef(page);
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    if (shown.current === page) return;
    shown.current = page;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [page]);

  return (
    <div className="shell">
      <header className="side">
        <a className="button skip" href="#content">
          Skip to the content
        </a>
        <Link className="brand" to="/">
          <img src={lamp} alt="" width="22" height="22" /> Andon
        </Link>
        <nav aria-label="Sections">
          {SECTIONS.filter(([, path]) => isAdmin || path !== '/credentials').map(([name, path, icon]) => (
            <NavLink key={path} to={path}>
              <svg viewBox="0 0 16 16" aria-hidden="true">
                <path d={icon} />
              </svg>
              {name}
              {path === '/' && inbox > 0 && <span className="badge call">{inbox}</span>}
              {path === '/runs' && active > 0 && <span className="badge busy">{active}</span>}
            </NavLink>
          ))}
        </nav>
        <Account />
      </header>
      <main id="content" ref={main} tabIndex={-1}>
        <div className={connected ? 'unseen' : 'notice call offline'} role="status">
          {!connected && 'The connection is lost. This page catches up as soon as it is back.'}
        </div>
        <Boundary key={page}>
          <Outlet />
        </Boundary>
      </main>
    </div>
  );
}
