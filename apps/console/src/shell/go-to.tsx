import { urlOf } from '@andon/client/browser';
import { useEffect, useState, type KeyboardEvent, type ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import { useRunSearch } from '../api/runs';
import { Dialog, Form, type Values } from '../parts/forms';
import { SearchBox } from '../parts/search-box';
import { Loaded } from '../parts/states';
import { Status } from '../parts/status';
import { Icon, useSections, type Section } from './sections';

const LENS = 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zm3.3 7.8L14 14';
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = STEPS[event.key];
  if (!step) return;
  event.preventDefault();
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('input, a')];
  stops.at((stops.indexOf(event.target as HTMLElement) + step) % stops.length)?.focus();
}

function Choices({ onClose }: { onClose: () => void }): ReactNode {
  const navigate = useNavigate();
  const sections = useSections();
  const [words, setWords] = useState('');
  const query = useRunSearch({ q: words, limit: '8' });
  const named = (start: string): Section[] =>
    sections.filter(([name]) => start && name.toLowerCase().startsWith(start.toLowerCase()));
  const takeFirst = ({ q = '' }: Values): void => {
    // The runs on show may still be those of earlier words.
    const run = q === words && !query.isPlaceholderData ? query.data?.runs[0] : undefined;
    void navigate(named(q)[0]?.[1] ?? (run ? `/runs/${run.id}` : urlOf('/runs', { q })));
    onClose();
  };
  return (
    <div className="stack choices" onKeyDown={moveFocus}>
      <Form className="row" onValues={takeFirst}>
        <SearchBox label="Page or run" placeholder="A page, or a run's id or words" value={words} onChange={setWords} />
      </Form>
      <div>
        {named(words).map(([name, path, icon]) => (
          <Link key={path} to={path} onClick={onClose}>
            <Icon shape={icon} /> {name}
          </Link>
        ))}
        <Loaded query={query}>
          {({ runs }) =>
            runs.length === 0 ? (
              <p className="about">No run matches.</p>
            ) : (
              runs.map(({ id, title, ref, status }) => (
                <Link key={id} to={`/runs/${id}`} onClick={onClose}>
                  <span className="clipped grow">{title}</span>
                  <span className="about nowrap wide">{ref ?? id}</span>
                  <Status status={status} />
                </Link>
              ))
            )
          }
        </Loaded>
      </div>
    </div>
  );
}

/** Reaches any page or run from the keyboard. */
export function GoTo(): ReactNode {
  const [open, setOpen] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const onKey = (event: globalThis.KeyboardEvent): void => {
      if (event.key !== 'k' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      setOpen(true);
    };
    addEventListener('keydown', onKey, listening);
    return () => listening.abort();
  }, []);
  return (
    <>
      <button type="button" className="go-to wide" aria-keyshortcuts="Control+K Meta+K" onClick={() => setOpen(true)}>
        <Icon shape={LENS} /> Go to <kbd aria-hidden="true">{navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl'} K</kbd>
      </button>
      {open && (
        <Dialog title="Go to" onClose={() => setOpen(false)}>
          <Choices onClose={() => setOpen(false)} />
        </Dialog>
      )}
    </>
  );
}
