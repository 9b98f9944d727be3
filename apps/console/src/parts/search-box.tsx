import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';

const TYPING_PAUSE_MS = 200;

interface Props {
  label: string;
  placeholder: string;
  value: string;
  onChange: (value: string) => void;
}

/** Tells of a change once the typing pauses. */
export function SearchBox({ label, placeholder, value, onChange }: Props): ReactNode {
  const [typed, setTyped] = useState<string>();
  const settle = useEffectEvent(onChange);
  if (typed === value) setTyped(undefined);
  useEffect(() => {
    if (typed === undefined) return undefined;
    const timer = setTimeout(() => settle(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <input
      type="search"
      name="q"
      className="grow"
      autoComplete="off"
      aria-label={label}
      placeholder={placeholder}
      maxLength={200}
      value={typed ?? value}
      // A pasted tab is no error.
      onChange={({ target }) => setTyped(target.value.replace(/\p{Cc}/gu, ' '))}
    />
  );
}
