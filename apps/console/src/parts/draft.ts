import { useState } from 'react';

/** What a person has typed and not sent. It outlasts a look at another page, a reload and a new sign-in. */
export function useDraft<T>(key: string): [draft: T | undefined, keep: (draft?: T) => void] {
  const [draft, setDraft] = useState(
    () => (JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? undefined) as T | undefined,
  );
  const keep = (next?: T): void => {
    setDraft(next);
    if (next === undefined) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, JSON.stringify(next));
  };
  return [draft, keep];
}
