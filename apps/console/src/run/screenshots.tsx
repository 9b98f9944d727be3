import type { StepView } from '@andon/protocol';
import { useState, type ReactNode } from 'react';
import { artifactUrl } from '../api/runs';
import { Dialog } from '../parts/forms';

type Evidence = StepView['evidence'][number];

function Picture({ item, caption }: { item: Evidence; caption: string }): ReactNode {
  const [state, setState] = useState<'small' | 'large' | 'gone'>('small');
  const name = `${caption}: ${item.label}`;
  const media = { src: artifactUrl(item.artifact), onError: () => setState('gone') };
  return (
    <figure>
      <figcaption className="about">{caption}</figcaption>
      {state === 'gone' ? (
        <p className="empty">This cannot be shown. It may have been purged.</p>
      ) : item.mediaType.startsWith('video/') ? (
        <video {...media} controls muted preload="metadata" aria-label={name} />
      ) : (
        <button type="button" onClick={() => setState('large')}>
          <img {...media} alt={name} loading="lazy" />
        </button>
      )}
      {state === 'large' && (
        <Dialog title={name} onClose={() => setState('small')}>
          <img {...media} alt={name} />
        </Dialog>
      )}
    </figure>
  );
}

function captionOf({ kind, of }: Evidence): string {
  if (kind === 'recording') return 'Recording';
  return of === 'base' ? 'Before' : 'After';
}

/** Pictures of the base and of the change pair up by their label. */
export function Screenshots({ evidence }: Pick<StepView, 'evidence'>): ReactNode {
  const order = (item: Evidence): number => ['Before', 'After', 'Recording'].indexOf(captionOf(item));
  return [...new Set(evidence.map(({ label }) => label))].map((label) => (
    <div key={label} className="shots">
      <strong>{label}</strong>
      {evidence
        .filter((item) => item.label === label)
        .toSorted((a, b) => order(a) - order(b))
        .map((item, index) => (
          <Picture key={index} item={item} caption={captionOf(item)} />
        ))}
    </div>
  ));
}
