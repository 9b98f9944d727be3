import type { ComponentProps, ReactNode } from 'react';

/** A text area as tall as its text, beside the line numbers that problems are told by. */
export function NumberedText(props: ComponentProps<'textarea'> & { value: string }): ReactNode {
  const lines = Math.max(12, props.value.split('\n').length);
  return (
    <div className="numbered editor">
      <div aria-hidden="true">{Array.from({ length: lines }, (_, index) => index + 1).join('\n')}</div>
      <textarea {...props} rows={lines + 1} wrap="off" spellCheck={false} />
    </div>
  );
}
