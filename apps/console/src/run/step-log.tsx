import type { StepView } from '@andon/protocol';
import { useMemo, type ReactNode } from 'react';
import { useArtifact } from '../api/runs';
import { Fold } from '../parts/layout';
import { Loaded } from '../parts/states';
import { Badge } from '../parts/status';
import { Output } from '../parts/text';
import { sentence } from '../parts/units';
import { argumentsOf, readTranscript, type Entry } from './transcript';

function Call({ entry: { name, input, text, outcome } }: { entry: Entry }): ReactNode {
  const given = input === undefined ? [] : argumentsOf(input);
  const summary = (
    <>
      {outcome ? <strong className="mono">{name}</strong> : <strong>{sentence(name)}</strong>}
      <span className="mono muted clipped">{(outcome ? given[0]?.[1] : text)?.slice(0, 200)}</span>
      {outcome === 'refused' && <Badge tone="bad">Refused</Badge>}
      {outcome === 'failed' && <Badge tone="call">Failed</Badge>}
    </>
  );
  return (
    <Fold summary={summary} startsOpen={outcome === 'refused'}>
      {given.length > 0 && <Output text={given.map((pair) => pair.join(': ')).join('\n')} />}
      {text && <Output text={text} />}
    </Fold>
  );
}

function Transcript({ log }: { log: string }): ReactNode {
  const entries = useMemo(() => readTranscript(log), [log]);
  return (
    <ol className="calls" aria-label="Tool calls">
      {entries.map((entry, index) => (
        <li key={index}>
          <Call entry={entry} />
        </li>
      ))}
    </ol>
  );
}

/** An agent's tool calls, or the output of a step's commands. */
export function StepLog({ step, hash }: { step: StepView; hash: string }): ReactNode {
  return (
    <Loaded query={useArtifact(hash)}>
      {(log) => (step.model === null ? <Output text={log || 'There was no output.'} /> : <Transcript log={log} />)}
    </Loaded>
  );
}
