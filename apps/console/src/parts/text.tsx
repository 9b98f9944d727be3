import { useState, type ReactNode } from 'react';
import { counted } from './units';

/** Text from a person or a model. Backticks set code apart, and nothing else is interpreted. */
export const Prose = ({ text }: { text: string }): ReactNode => (
  <p className="prose">
    {text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}
  </p>
);

const SHOWN_CHARACTERS = 20_000;
// eslint-disable-next-line no-control-regex
const COLOURS = /\u001b\[[\d;]*m/g;

/** A command's output. Of a long one the end comes first, since that is where a failure is told. */
export function Output({ text }: { text: string }): ReactNode {
  const [whole, setWhole] = useState(false);
  const hidden = whole ? 0 : Math.max(0, text.length - SHOWN_CHARACTERS);
  return (
    <>
      {hidden > 0 && (
        <button type="button" onClick={() => setWhole(true)}>
          Show the first {counted(hidden, 'character')}
        </button>
      )}
      <pre className="output" tabIndex={0}>
        {text.slice(hidden).replace(COLOURS, '')}
      </pre>
    </>
  );
}

/** A link that others gave. Anything but a web address stays text. */
export const OutsideLink = ({ url, children }: { url: string; children: ReactNode }): ReactNode =>
  /^https?:\/\//i.test(url) ? (
    <a href={url} target="_blank" rel="noreferrer">
      {children}
    </a>
  ) : (
    children
  );
