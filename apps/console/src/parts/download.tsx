import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { Problem } from './states';

/** Long enough for the browser to begin saving. */
const KEPT_MS = 60_000;

async function save(url: string, name?: string): Promise<void> {
  const response = await api.fetch(url);
  const given = /filename="?([^";]+)/.exec(response.headers.get('content-disposition') ?? '')?.[1];
  const link = document.createElement('a');
  link.download = name ?? given ?? url.split('/').at(-1) ?? '';
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEPT_MS);
}

interface DownloadProps {
  url: string;
  name?: string;
  className?: string;
  children: ReactNode;
}

/** A plain link would go without the CSRF token. */
export function Download({ url, name, className, children }: DownloadProps): ReactNode {
  const { mutate, isPending, error } = useMutation({ mutationFn: () => save(url, name) });
  return (
    <>
      <a
        className={className}
        href={url}
        aria-busy={isPending}
        onClick={(event) => {
          event.preventDefault();
          if (!isPending) mutate();
        }}
      >
        {children}
        {isPending && '…'}
      </a>
      <Problem error={error} />
    </>
  );
}
