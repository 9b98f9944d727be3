import { useId, useLayoutEffect, useRef, useState, type ComponentProps, type ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { useAction } from '../api/client';
import { Problem } from './states';

export const Field = ({ label, children }: { label: string; children: ReactNode }): ReactNode => (
  <label className="field">
    <span>{label}</span>
    {children}
  </label>
);

export type Values = Record<string, string | undefined>;

/** Hands over the fields that are filled in. Ctrl-Enter submits it from a text area too. */
export const Form = ({
  onValues,
  ...props
}: ComponentProps<'form'> & { onValues: (values: Values) => void }): ReactNode => (
  <form
    {...props}
    onSubmit={(event) => {
      event.preventDefault();
      const filled = [...new FormData(event.currentTarget)].filter(([, value]) => value !== '');
      onValues(Object.fromEntries(filled) as Values);
    }}
    onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
      // A click, because a button that is disabled while its request is under way ignores one.
      if (key === 'Enter' && (ctrlKey || metaKey)) currentTarget.querySelector<HTMLElement>('button.primary')?.click();
    }}
  />
);

interface DialogProps {
  title: string;
  onClose: () => void;
  children: ReactNode;
}

export function Dialog({ title, onClose, children }: DialogProps): ReactNode {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  // A layout effect ends while the dialog is still in the page, so closing it hands the keyboard back to its opener.
  useLayoutEffect(() => {
    const { current: element } = dialog;
    element?.showModal();
    element?.querySelector<HTMLElement>('input, textarea')?.focus();
    return () => element?.close();
  }, []);
  return (
    // Keys that are pressed in it are not for a form that holds its button.
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose} onKeyDown={(event) => event.stopPropagation()}>
      <header className="heading">
        <h2 id={id}>{title}</h2>
        <button type="button" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </header>
      {children}
    </dialog>
  );
}

interface DialogButtonProps {
  label: string;
  title: string;
  children: (close: () => void) => ReactNode;
}

export function DialogButton({ label, title, children }: DialogButtonProps): ReactNode {
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <button type="button" onClick={() => setOpen(true)}>
        {label}
      </button>
      {open && (
        <Dialog title={title} onClose={close}>
          {children(close)}
        </Dialog>
      )}
    </>
  );
}

interface ConfirmProps {
  label: string;
  question: string;
  consequence: string;
  act: () => Promise<unknown>;
}

function Confirmation({ label, consequence, act, close }: ConfirmProps & { close: () => void }): ReactNode {
  const action = useAction(act, close);
  return (
    <div className="stack">
      <p>{consequence}</p>
      <Problem error={action.error} />
      <div className="row">
        <button type="button" className="danger" disabled={action.isPending} onClick={() => action.mutate()}>
          {label}
        </button>
      </div>
    </div>
  );
}

/** A button for what cannot be undone. */
export const Confirm = (props: ConfirmProps): ReactNode => (
  <DialogButton label={props.label} title={props.question}>
    {(close) => <Confirmation {...props} close={close} />}
  </DialogButton>
);

/** A choice is a value and its label, or a value that is its own label. */
export const options = (choices: (string | [value: string, label: string])[]): ReactNode =>
  [...new Map(choices.map((choice) => (typeof choice === 'string' ? [choice, choice] : choice)))].map(
    ([value, label]) => (
      <option key={value} value={value}>
        {label}
      </option>
    ),
  );

/** Filters live in the address, so that a view can be linked to. Changing one returns to the first page. */
export function useFilters(): [Values, (changes: Values, replace?: boolean) => void] {
  const [parameters, setParameters] = useSearchParams();
  const filters = Object.fromEntries(parameters);
  const change = (changes: Values, replace = false): void => {
    const merged = Object.entries<string | undefined>({ ...filters, before: undefined, ...changes });
    setParameters(
      merged.filter((entry): entry is [string, string] => Boolean(entry[1])),
      { replace },
    );
  };
  return [filters, change];
}

export function Pager({ next }: { next: string | null }): ReactNode {
  const [{ before }, change] = useFilters();
  if (!before && !next) return null;
  const turnTo = (page?: string): void => {
    change({ before: page });
    scrollTo(0, 0);
  };
  return (
    <nav className="row pager" aria-label="Pages">
      <button type="button" disabled={!before} onClick={() => turnTo()}>
        Newest
      </button>
      <button type="button" disabled={!next} onClick={() => turnTo(next ?? undefined)}>
        Older
      </button>
    </nav>
  );
}
