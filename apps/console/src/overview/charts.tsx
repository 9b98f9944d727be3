import { useState, type ReactNode } from 'react';
import type { Tone } from '../parts/status';

export interface Series {
  name: string;
  tone: Tone;
}

const Legend = ({ series }: { series: Series[] }): ReactNode => (
  <div className="legend about">
    {series.map(({ name, tone }) => (
      <span key={name} className={tone}>
        {name}
      </span>
    ))}
  </div>
);

interface ColumnsProps {
  series: Series[];
  /** One value for each series. Null is "none", which is not the same as zero. */
  groups: { label: string; values: (number | null)[] }[];
  format: (value: number) => string;
}

/** The least even, round number that is at least `most`, so that the middle line is a whole one too. */
function ceilingOf(most: number): number {
  const unit = 2 * 10 ** Math.max(0, Math.floor(Math.log10(most / 2)));
  return Math.max(1, Math.ceil(most / unit)) * unit;
}

export function Columns({ series, groups, format }: ColumnsProps): ReactNode {
  const [hovered, setHovered] = useState<string>();
  const top = ceilingOf(Math.max(1, ...groups.flatMap(({ values }) => values.map((value) => value ?? 0))));
  return (
    <div className="chart" onMouseLeave={() => setHovered(undefined)}>
      <div className="scale about" aria-hidden="true">
        {[top, top / 2, 0].map((value) => (
          <span key={value}>{format(value)}</span>
        ))}
      </div>
      <div className="plot">
        {groups.map(({ label, values }) => {
          const described = values.map(
            (value, index) => `${series[index]?.name} ${value === null ? 'none' : format(value)}`,
          );
          const title = `${label}: ${described.join(', ')}`;
          return (
            <div key={label} role="img" aria-label={title} onMouseEnter={() => setHovered(title)}>
              {values.map((value, index) => (
                <i key={index} className={series[index]?.tone} style={{ height: `${(100 * (value ?? 0)) / top}%` }} />
              ))}
            </div>
          );
        })}
      </div>
      <div className="axis about">
        {hovered ? (
          <strong>{hovered}</strong>
        ) : (
          <>
            <span>{groups[0]?.label}</span>
            {series.length > 1 && <Legend series={series} />}
            <span>{groups.at(-1)?.label}</span>
          </>
        )}
      </div>
    </div>
  );
}

interface BarsProps {
  series: Series[];
  rows: { label: string; values: number[]; text: ReactNode }[];
}

/** A row's bars lie over one another, the first series on top. */
export function Bars({ series, rows }: BarsProps): ReactNode {
  const most = Math.max(1, ...rows.flatMap(({ values }) => values));
  return (
    <div className="stack">
      <ul className="bars">
        {rows.map(({ label, values, text }) => (
          <li key={label}>
            <span className="clipped">{label}</span>
            <span className="track">
              {values
                .map((value, index) => (
                  <i key={index} className={series[index]?.tone} style={{ width: `${(100 * value) / most}%` }} />
                ))
                .toReversed()}
            </span>
            <span className="number">{text}</span>
          </li>
        ))}
      </ul>
      {series.length > 1 && <Legend series={series} />}
    </div>
  );
}
