import { urlOf } from '@andon/client/browser';
import type { DefinitionView, SaveDefinition } from '@andon/protocol';
import { useMutation } from '@tanstack/react-query';
import { useEffect, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { api, queries, useAction } from '../api/client';
import { useDraft } from '../parts/draft';
import { Field, Form } from '../parts/forms';
import { Problem } from '../parts/states';
import { Badge } from '../parts/status';
import { useMay } from '../shell/session';
import { describeProblems } from './library-page';
import { NumberedText } from './numbered-text';

export function Editor({ stored }: { stored?: DefinitionView }): ReactNode {
  const navigate = useNavigate();
  const mayEdit = useMay('admin');
  // The draft keeps the hash that it began from, so that a save never overwrites what another saved meanwhile.
  const [draft, setDraft] = useDraft<SaveDefinition>(`definition ${stored?.path ?? ''}`);
  const shown = draft ?? { path: stored?.path ?? '', text: stored?.text ?? '', replaces: stored?.hash ?? null };
  const save = useAction(
    () => api.saveDefinition(shown),
    ({ path }) => {
      setDraft(undefined);
      return navigate(urlOf('/library/definition', { path }), { replace: true });
    },
  );
  const check = useMutation({
    mutationFn: () => api.checkDefinition(shown),
    onMutate: save.reset,
  });
  const edit = (changes: Partial<SaveDefinition>): void => {
    setDraft({ ...shown, ...changes });
    check.reset();
  };
  const discard = (): void => {
    setDraft(undefined);
    for (const attempt of [save, check]) attempt.reset();
    void queries.invalidateQueries();
  };
  useEffect(() => {
    const listening = new AbortController();
    if (draft) addEventListener('beforeunload', (event) => event.preventDefault(), { signal: listening.signal });
    return () => listening.abort();
  }, [draft]);

  return (
    <Form className="card stack" onValues={() => save.mutate()}>
      {!stored && (
        <Field label="Path: workflows/NAME.md, agents/NAME/agent.md, skills/NAME/SKILL.md or scorers/NAME/scorer.md">
          <input required value={shown.path} onChange={({ target }) => edit({ path: target.value })} />
        </Field>
      )}
      <NumberedText
        aria-label="Definition"
        required
        readOnly={!mayEdit}
        value={shown.text}
        onChange={({ target }) => edit({ text: target.value })}
      />
      {mayEdit && (
        <div className="stack footer">
          <Problem
            error={
              save.error ??
              check.error ??
              (check.data?.problems.length ? new Error(describeProblems(check.data)) : null)
            }
          />
          <div className="row">
            <button className="primary" disabled={!draft || save.isPending}>
              Save
            </button>
            <button type="button" onClick={() => check.mutate()}>
              Check
            </button>
            {draft && (
              <button type="button" onClick={discard}>
                Discard changes
              </button>
            )}
            <span role="status">{check.data?.problems.length === 0 && <Badge tone="good">Valid</Badge>}</span>
          </div>
        </div>
      )}
    </Form>
  );
}
