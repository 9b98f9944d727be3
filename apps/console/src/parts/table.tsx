import type { ReactNode } from 'react';

/** `style` is the classes of the column's cells. With `number` they align right, and with `wide` a phone leaves them out. */
type Column<Row> = [heading: string, style: string, cell: (row: Row) => ReactNode];

interface Props<Row> {
  label: string;
  rows: Row[];
  columns: Column<Row>[];
  /** Needed where a cell has state, such as an open dialog, and rows come and go. */
  keyOf?: (row: Row) => string;
  /** With `wraps`, a row takes several lines on a phone. */
  rowStyle?: string;
}

export const Table = <Row,>({ label, rows, columns, keyOf, rowStyle }: Props<Row>): ReactNode => (
  <div className="scroller" role="group" aria-label={label} tabIndex={0}>
    <table className="table">
      <thead>
        <tr>
          {columns.map(([heading, style]) => (
            <th key={heading} scope="col" className={style.match(/number|wide/g)?.join(' ')}>
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={keyOf?.(row) ?? index} className={rowStyle}>
            {columns.map(([heading, style, cell]) => (
              <td key={heading} className={style}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  </div>
);

/** A cell's main text, over a smaller line about it. */
export const withNote = (main: ReactNode, note: ReactNode): ReactNode => (
  <>
    {main}
    {note && <div className="about">{note}</div>}
  </>
);
