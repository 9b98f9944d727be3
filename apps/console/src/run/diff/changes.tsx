import { memo, useMemo, type ReactNode } from 'react';
import { useArtifact, type Run } from '../../api/runs';
import { useFilters } from '../../parts/forms';
import { Card } from '../../parts/layout';
import { Empty, Loaded } from '../../parts/states';
import { Badge } from '../../parts/status';
import { counted } from '../../parts/units';
import { Findings, type Finding } from '../results';
import { changesOf, filesOf } from './blocks';
import { Contents } from './contents';
import { FileDiff } from './file-diff';
import { PatchDownload } from './patch-download';
import { diffUrl, fileOf, Place, TOP } from './places';

/** Files past this many lines start folded, as a lockfile would. */
const MOST_OPEN_LINES = 10_000;

interface Shown {
  run: string;
  commit: string;
  findings: Finding[];
}

const Patch = memo(
  function Patch({ patch, run, commit, findings }: Shown & { patch: string }): ReactNode {
    const files = useMemo(() => filesOf(patch), [patch]);
    const paths = files.map(({ path }) => path);
    const elsewhere = findings.filter((finding) => !paths.includes(fileOf(finding)));
    let room = MOST_OPEN_LINES;
    return (
      <>
        <div>
          <Place name={TOP} />
          {files.length > 0 ? (
            <Contents files={files} findings={findings} urlOf={(place) => diffUrl(run, place, commit)} />
          ) : (
            <Empty title="This change is empty" />
          )}
        </div>
        {elsewhere.length > 0 && (
          <Card title="Findings outside the changed files">
            <Findings findings={elsewhere} />
          </Card>
        )}
        {files.map((file, index) => {
          const lines = changesOf(file).length;
          const fits = lines <= room;
          if (fits) room -= lines;
          const own = findings.filter((finding) => fileOf(finding) === file.path);
          return <FileDiff key={index} file={file} findings={own} startsOpen={fits} />;
        })}
      </>
    );
  },
  // A live run is read again every moment, and its diff must not be drawn again each time.
  (a, b) => a.patch === b.patch && JSON.stringify(a.findings) === JSON.stringify(b.findings),
);

const StoredPatch = ({ hash, ...shown }: Shown & { hash: string }): ReactNode => (
  <Loaded query={useArtifact(hash)}>{(patch) => <Patch patch={patch} {...shown} />}</Loaded>
);

/** A finding names a line of one commit, so it is shown on that commit's diff and on no other. */
export function Changes({ run }: { run: Run }): ReactNode {
  const [{ commit = run.change?.commit }, choose] = useFilters();
  const { changes } = run.detail;
  const change = changes.find((each) => each.commit === commit) ?? changes.at(-1);
  if (!change) return <Empty title="Nothing has been written yet" />;
  const findingsOf = (judgedBy: number[]): Finding[] =>
    run.steps.flatMap((step, index) =>
      judgedBy.includes(index + 1) ? step.findings.map((finding) => ({ ...finding, by: step.node })) : [],
    );
  return (
    <>
      <div className="row">
        <select
          aria-label="Change"
          value={change.commit}
          onChange={({ target }) => choose({ commit: target.value, at: undefined })}
        >
          {changes.map((each, index) => (
            <option key={each.commit} value={each.commit}>
              Change {index + 1} of {changes.length}: {each.commit.slice(0, 7)},{' '}
              {counted(findingsOf(each.judgedBy).length, 'finding')}
            </option>
          ))}
        </select>
        {change.commit === run.reviewedCommit ? (
          <Badge tone="good">Accepted by the gate</Badge>
        ) : (
          <Badge tone={change.refused ? 'bad' : 'idle'}>{change.refused ? 'Refused by a guard' : 'Not accepted'}</Badge>
        )}
        <span className="grow" />
        <PatchDownload run={run.id} hash={change.diff} isLatest={change.commit === run.change?.commit} />
      </div>
      <StoredPatch
        key={change.commit}
        hash={change.diff}
        run={run.id}
        commit={change.commit}
        findings={findingsOf(change.judgedBy)}
      />
    </>
  );
}
