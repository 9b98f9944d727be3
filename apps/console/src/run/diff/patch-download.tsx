import type { OMITTED_BYTES_PATTERN } from '@andon/protocol';
import type { ReactNode } from 'react';
import { artifactUrl, useArtifact } from '../../api/runs';
import { Download } from '../../parts/download';

const LEFT_OUT: typeof OMITTED_BYTES_PATTERN = '^(Binary files|encoding) |[\uFFFD␀]|\\[secret removed';

/** A diff that is only for reading is not offered as a patch, since applying it could put a mark into a file. */
export function PatchDownload({ run, hash, isLatest }: { run: string; hash: string; isLatest: boolean }): ReactNode {
  const { data: patch } = useArtifact(hash);
  if (patch === undefined) return null;
  if (!new RegExp(LEFT_OUT, 'm').test(patch)) {
    return (
      <Download url={artifactUrl(hash)} name={`${run}.diff`}>
        Download
      </Download>
    );
  }
  return (
    <span className="muted">
      This diff leaves bytes out, so it cannot be applied.
      {isLatest && (
        <>
          {' '}
          For a patch, run <code>{`andon diff ${run} > ${run}.diff`}</code>
        </>
      )}
    </span>
  );
}
