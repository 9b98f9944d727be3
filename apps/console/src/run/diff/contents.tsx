import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { Fold } from '../../parts/layout';
import { counted, number } from '../../parts/units';
import { Severity, type Finding } from '../results';
import { changesOf, type ChangedFile } from './blocks';
import { placeOf } from './places';

export function Counts({ files }: { files: ChangedFile[] }): ReactNode {
  const changes = files.flatMap(changesOf);
  const count = (type: string): string => number(changes.filter((change) => change.type === type).length);
  return (
    <>
      <span className="tinted good">+{count('insert')}</span>
      <span className="tinted bad">−{count('delete')}</span>
    </>
  );
}

interface Props {
  files: ChangedFile[];
  findings: Finding[];
  urlOf: (place: string) => string;
}

/** The way to each file and finding, which in a long diff may be thousands of lines down. */
export function Contents({ files, findings, urlOf }: Props): ReactNode {
  const summary = (
    <>
      <strong>{counted(files.length, 'file')}</strong>
      <Counts files={files} />
    </>
  );
  return (
    <nav className="card contents" aria-label="Files and findings">
      <Fold summary={summary}>
        <ul>
          {files.map((file, index) => (
            <li key={index}>
              <Link className="mono" to={urlOf(file.path)} replace>
                {file.path}
              </Link>
              <Counts files={[file]} />
            </li>
          ))}
        </ul>
      </Fold>
      {findings.length > 0 && (
        <ul>
          {findings.map((finding, index) => (
            <li key={index}>
              <Severity severity={finding.severity} />
              <Link className="mono" to={urlOf(placeOf(finding))} replace>
                {placeOf(finding) || 'the change'}
              </Link>
              <span className="muted clipped wide">{finding.note}</span>
            </li>
          ))}
        </ul>
      )}
    </nav>
  );
}
