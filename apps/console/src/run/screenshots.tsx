import type { StepView } from '@andon/protocol';
import { useQuery } from '@tanstack/react-query';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { getBlob } from '../api/client';
import { artifactUrl } from '../api/runs';
import { Dialog } from '../parts/forms';
import { Loaded } from '../parts/states';

type Evidence = StepView['evidence'][number];

function Picture({ item, caption }: { item: Evidence; caption: string }): ReactNode {
  const [state, setState] = useState<'small' | 'large' | 'gone'>('small');
  const name = `${caption}: ${item.label}`;
  const src = artifactUrl(item.artifact);
  return (
    <figure>
      <figcaption className="about">{caption}</figcaption>
      {state === 'gone' ? (
        <p className="empty">This cannot be shown. It may have been purged.</p>
      ) : (
        <button type="button" onClick={() => setState('large')}>
          <img src={src} alt={name} loading="lazy" onError={() => setState('gone')} />
        </button>
      )}
      {state === 'large' && (
        <Dialog title={name} onClose={() => setState('small')}>
          <img src={src} alt={name} />
        </Dialog>
      )}
    </figure>
  );
}

/** Plays from memory, because a browser can seek only in that or on a server that serves ranges. */
function Film({ content, item: { mediaType, label } }: { content: Blob; item: Evidence }): ReactNode {
  const media = useRef<HTMLImageElement & HTMLVideoElement>(null);
  useEffect(() => {
    const url = URL.createObjectURL(content);
    media.current?.setAttribute('src', url);
    return () => URL.revokeObjectURL(url);
  }, [content]);
  return mediaType.startsWith('video/') ? (
    <video ref={media} controls muted autoPlay aria-label={label} />
  ) : (
    <img ref={media} alt={label} />
  );
}

function Playing({ item }: { item: Evidence }): ReactNode {
  const query = useQuery({
    queryKey: ['recording', item.artifact],
    queryFn: ({ signal }) => getBlob(artifactUrl(item.artifact), signal),
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  return <Loaded query={query}>{(content) => <Film content={content} item={item} />}</Loaded>;
}

/** It is large, and as an animated image it has no way to pause, so it plays only when asked. */
function Recording({ item }: { item: Evidence }): ReactNode {
  const [playing, setPlaying] = useState(false);
  return (
    <>
      <button type="button" onClick={() => setPlaying(true)}>
        Play the recording
      </button>
      {playing && (
        <Dialog title={item.label} onClose={() => setPlaying(false)}>
          <Playing item={item} />
        </Dialog>
      )}
    </>
  );
}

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
