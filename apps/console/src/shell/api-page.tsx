import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useLocation } from 'react-router';
import { api } from '../api/client';
import { Download } from '../parts/download';
import { Page } from '../parts/layout';
import { Empty, Loaded } from '../parts/states';
import { Output } from '../parts/text';

/** Null for a file, which may be large. */
async function readJson(url: string, signal: AbortSignal): Promise<string | null> {
  const response = await api.fetch(url, { signal });
  if (response.headers.get('content-type')?.startsWith('application/json')) {
    return JSON.stringify(await response.json(), null, 2);
  }
  await response.body?.cancel();
  return null;
}

/** What a link into the API leads to, such as a pull request's to its attestation. */
export function ApiPage(): ReactNode {
  const { pathname, search } = useLocation();
  const url = pathname + search;
  const query = useQuery({ queryKey: ['api', url], queryFn: ({ signal }) => readJson(url, signal) });
  const download = (
    <Download className="button" url={url}>
      Download
    </Download>
  );
  return (
    <Page title="From the API" about={<code>{pathname}</code>} actions={download}>
      <Loaded query={query}>
        {(json) => (json === null ? <Empty title="This is a file" /> : <Output text={json} />)}
      </Loaded>
    </Page>
  );
}
