import type { ReactNode } from 'react';
import { api, useAction } from '../api/client';
import type { Run } from '../api/runs';
import { useDraft } from '../parts/draft';
import { Confirm, Field, Form, type Values } from '../parts/forms';
import { Problem } from '../parts/states';
import { Prose } from '../parts/text';
import { useMay } from '../shell/session';

export function CancelRun({ run }: { run: Run }): ReactNode {
  if (!useMay('operator') || !run.detail.takes.includes('cancel')) return null;
  return (
    <Confirm
      label="Cancel run"
      question="Cancel this run?"
      consequence="A cancelled run cannot go on. Its record and its work so far are kept."
      act={() => api.cancel(run.id)}
    />
  );
}

function Answer({ run }: { run: Run }): ReactNode {
  const asksConsent = run.detail.takes.includes('allow');
  const { halt, remedy } = run.detail;
  // This remedy is mostly about retrying, which has its own form.
  const hint = run.reason?.code === 'base_fails' ? 'Tell the writer how to fix the check' : remedy;
  const [draft = '', keep] = useDraft<string>(`answer ${run.id} ${halt}`);
  const answer = useAction(
    ({ text = '', allow }: Values) => api.answer(run.id, { text, allow: allow === 'on', halt: halt ?? undefined }),
    () => keep(),
  );
  return (
    <Form className="stack" onValues={answer.mutate}>
      <Field label="Your answer">
        <textarea
          name="text"
          rows={3}
          required
          placeholder={asksConsent ? undefined : (hint ?? undefined)}
          value={draft}
          onChange={({ target }) => keep(target.value)}
        />
      </Field>
      {asksConsent && (
        <label className="check">
          <input type="checkbox" name="allow" /> I have read the diff, and consent to how it changes the checks
        </label>
      )}
      <Problem error={answer.error} />
      <div className="row">
        <button className="primary" disabled={answer.isPending}>
          Answer
        </button>
        <CancelRun run={run} />
      </div>
    </Form>
  );
}

function Retry({ run }: { run: Run }): ReactNode {
  const alone = !run.detail.takes.includes('answer');
  const { costCapUsd, halt, remedy } = run.detail;
  const otherWay =
    run.reason?.code === 'base_fails' ? 'Or fix the check, or give it a `report` in andon.yaml' : 'Or raise the limit';
  const retry = useAction(({ glob, cap }: Values) =>
    api.retry(run.id, {
      allowProtected: glob ? [glob] : [],
      overrides: { runCostUsd: cap ? Number(cap) : undefined },
      halt: halt ?? undefined,
    }),
  );
  return (
    <Form className="stack" onValues={retry.mutate}>
      {run.reason?.code === 'protected_path' ? (
        <Field label="Or let this run change a protected path">
          <input name="glob" required placeholder="deploy/**" />
        </Field>
      ) : (
        <Prose text={`${alone ? (remedy ?? 'Fix the cause') : otherWay}, then retry.`} />
      )}
      {run.reason?.code === 'cost_budget' && costCapUsd !== null && (
        <Field label="This run's own cap, in dollars">
          <input name="cap" type="number" min={0} step="any" placeholder={String(costCapUsd)} />
        </Field>
      )}
      <Problem error={retry.error} />
      <div className="row">
        <button className={alone ? 'primary' : undefined} disabled={retry.isPending}>
          Retry
        </button>
        {alone && <CancelRun run={run} />}
      </div>
    </Form>
  );
}

export function Respond({ run }: { run: Run }): ReactNode {
  const { takes, halt } = run.detail;
  if (!useMay('operator')) return <p className="respond about">Only an operator can answer, retry or cancel a run.</p>;
  return (
    // A new question starts with an empty form, and above all without the consent given to the last.
    <div className="respond stack" key={halt}>
      {takes.includes('answer') && <Answer run={run} />}
      {takes.includes('retry') && <Retry run={run} />}
      {takes[0] === 'cancel' && <CancelRun run={run} />}
    </div>
  );
}
