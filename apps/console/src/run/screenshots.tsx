import type { StepView } from '@andon/protocol';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { api } from '../api/client';
import { artifactUrl } from '../api/runs';
import { Dialog, DialogButton } from '../parts/forms';
import { Loaded, Loading } from '../parts/states';

type Evidence = StepView['evidence'][number];

/** An element's own request would go without the CSRF token, and a video can seek only in memory or by ranges. */
const useContent = ({ artifact }: Evidence): UseQueryResult<Blob> =>
  useQuery({
    queryKey: ['evidence', artifact],
    queryFn: async ({ signal }) => (await api.fetch(artifactUrl(artifact), { signal })).blob(),
    refetchOnWindowFocus: false,
    gcTime: 0,
  });

interface MediaProps {
  content: Blob;
  item: Evidence;
  label: string;
  onError?: () => void;
}

function Media({ content, item: { mediaType }, label, onError }: MediaProps): ReactNode {
  const media = useRef<HTMLImageElement & HTMLVideoElement>(null);
  useEffect(() => {
    const url = URL.createObjectURL(content);
    media.current?.setAttribute('src', url);
    return () => URL.revokeObjectURL(url);
  }, [content]);
  return mediaType.startsWith('video/') ? (
    <video ref={media} controls muted autoPlay aria-label={label} />
  ) : (
    <img ref={media} alt={label} onError={onError} />
  );
}

function Picture({ item, caption }: { item: Evidence; caption: string }): ReactNode {
  const [state, setState] = useState<'small' | 'large' | 'gone'>('small');
  const { data: content, error } = useContent(item);
  const label = `${caption}: ${item.label}`;
  const picture = content && <Media content={content} item={item} label={label} onError={() => setState('gone')} />;
  return (
    <figure>
      <figcaption className="about">{caption}</figcaption>
      {error || state === 'gone' ? (
        <p className="empty">This cannot be shown. It may have been purged.</p>
      ) : picture ? (
        <button type="button" onClick={() => setState('large')}>
          {picture}
        </button>
      ) : (
        <Loading />
      )}
      {state === 'large' && (
        <Dialog title={label} onClose={() => setState('small')}>
          {picture}
        </Dialog>
      )}
    </figure>
  );
}

const Playing = ({ item }: { item: Evidence }): ReactNode => (
  <Loaded query={useContent(item)}>{(content) => <Media content={content} item={item} label={item.label} />}</Loaded>
);

/** It is large, and as an animated image it has no way to pause, so it plays only when asked. */
const Recording = ({ item }: { item: Evidence }): ReactNode => (
  <DialogButton label="Play the recording" title={item.label}>
    {() => <Playing item={item} />}
  </DialogButton>
);

/** Pictures of the base and of the change pair up by their label. */
export function Screenshots({ evidence }: Pick<StepView, 'evidence'>): ReactNode {
  if (evidence.length === 0) return null;
  const recording = evidence.find(({ kind }) => kind === 'recording');
  const stills = evidence.filter(({ kind }) => kind === 'screenshot');
  const pages = [...new Set(stills.map(({ label }) => label))].map((label) => {
    const [before, after] = ['base', 'change'].map((of) =>
      stills.find((item) => item.label === label && item.of === of),
    );
    return { label, before, after };
  });
  return (
    <div className="stack">
      {recording && <Recording item={recording} />}
      <div className="shots">
        {pages
          .toSorted((a, b) => Number(!a.before) - Number(!b.before))
          .map(({ label, before, after }) => (
            <div key={label} className={before && after && 'pair'}>
              <strong>{label.startsWith('/') ? `Page ${label}` : label}</strong>
              {before && <Picture item={before} caption="Before" />}
              {after && <Picture item={after} caption="After" />}
            </div>
          ))}
      </div>
    </div>
  );
}
