import { memo, startTransition, useEffect, useMemo, useState, type ReactNode } from 'react';
import { Diff, getChangeKey, Hunk, markEdits, tokenize } from 'react-diff-view';
import { Fold } from '../../parts/layout';
import { Findings, type Finding } from '../results';
import { blocksOf, changesOf, newLineOf, type Block, type ChangedFile } from './blocks';
import { Counts } from './contents';
import { Place } from './places';

const LINE_PX = 20;
/** Comparing words takes time with the square of their number. */
const MOST_COMPARED_CHARACTERS = 4000;

interface Props {
  file: ChangedFile;
  findings: Finding[];
}

const Lines = memo(function Lines({ file, findings, block: { hunk, opens } }: Props & { block: Block }): ReactNode {
  const widgets = hunk.changes.flatMap((change): [string, ReactNode][] => {
    const here = findings.filter(({ line }) => line === newLineOf(change));
    return here.length > 0 ? [[getChangeKey(change), <Findings findings={here} />]] : [];
  });
  const isShort = hunk.changes.reduce((sum, { content }) => sum + content.length, 0) < MOST_COMPARED_CHARACTERS;
  const tokens = isShort && file.type === 'modify' ? tokenize([hunk], { enhancers: [markEdits([hunk])] }) : null;
  return (
    <div className="lines" style={{ containIntrinsicHeight: `auto ${hunk.changes.length * LINE_PX}px` }}>
      {opens && <div className="hunk mono muted clipped">{hunk.content}</div>}
      <Diff
        viewType="unified"
        diffType={file.type}
        hunks={[hunk]}
        tokens={tokens}
        widgets={Object.fromEntries(widgets)}
      >
        {() => <Hunk hunk={hunk} />}
      </Diff>
    </div>
  );
});

/** Adds one block at a time, and gives way to the keyboard in between. */
function Blocks({ file, findings }: Props): ReactNode {
  const blocks = useMemo(() => blocksOf(file), [file]);
  const [drawn, setDrawn] = useState(0);
  useEffect(() => {
    if (drawn < blocks.length) startTransition(() => setDrawn(drawn + 1));
  }, [drawn, blocks]);
  if (blocks.length === 0) return <p className="hunk muted">No line of text changed.</p>;
  // The rest has its room already, so that a link can scroll to what follows it.
  const undrawn = blocks.slice(drawn).reduce((sum, { hunk }) => sum + hunk.changes.length, 0);
  return (
    <>
      {blocks.slice(0, drawn).map((block, index) => (
        <Lines key={index} file={file} findings={findings} block={block} />
      ))}
      <div style={{ height: undrawn * LINE_PX }} />
    </>
  );
}

export function FileDiff({ file, findings, startsOpen }: Props & { startsOpen: boolean }): ReactNode {
  const shown = new Set(changesOf(file).map(newLineOf));
  const summary = (
    <>
      <span className="grow row">
        <strong className="mono">{file.path}</strong>
        {file.remarks.map((remark) => (
          <span key={remark} className="count">
            {remark}
          </span>
        ))}
      </span>
      <Counts files={[file]} />
    </>
  );
  return (
    <div>
      <Place name={file.path} />
      <Fold className="card flush fold file" summary={summary} startsOpen={startsOpen || findings.length > 0}>
        <Findings findings={findings.filter(({ line }) => !shown.has(line))} />
        <Blocks file={file} findings={findings} />
      </Fold>
    </div>
  );
}
