import { Component, useEffect, useRef, type ReactNode } from 'react';
import { Link, NavLink, Outlet, useLocation } from 'react-router';
import { api, queries, useAction } from '../api/client';
import { forgetCsrfToken } from '../api/csrf-token';
import { followLog, useLive } from '../api/live';
import { useRunCounts } from '../api/runs';
import { Problem } from '../parts/states';
import { GoTo } from './go-to';
import lamp from './lamp.svg';
import { Icon, useSections } from './sections';
import { useCaller } from './session';
import { ThemeChoice } from './theme';

/** A fault in one page leaves the navigation standing. */
class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError = (cause: Error): { error: Error } => ({
    error: new Error(`This page failed because of a bug in the console: ${cause.message}`),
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
  const signOut = useAction(async () => {
    await api.fetch('/api/auth/sign-out', { method: 'POST' });
    forgetCsrfToken();
    // Drafts are not for whoever signs in next.
    sessionStorage.clear();
    location.assign('/');
  });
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
  const { inbox = 0, active = 0 } = useRunCounts().data ?? {};
  const sections = useSections();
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
        <GoTo />
        <nav aria-label="Sections">
          {sections.map(([name, path, icon]) => (
            <NavLink key={path} to={path}>
              <Icon shape={icon} />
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
