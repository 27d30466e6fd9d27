import { VisuallyHidden } from '@mantine/core';
import { useState, type Key, type ReactNode } from 'react';
import { formatNumber } from './format.js';
import { LoadedPages, MoreButton, type PagesProps } from './states.js';
import styles from './ui.module.css';

type Cell<Row> = (row: Row) => ReactNode;

/**
 * Cells by their headers. The first names the row, and one that is `false` is left out.
 * A `numeric` column stands at the right, and formats the numbers that it is given.
 */
export type Columns<Row> = Record<string, Cell<Row> | { numeric: Cell<Row> } | false>;

interface Props<Row> {
  label: string;
  rows: readonly Row[];
  keyOf: (row: Row) => Key;
  columns: Columns<Row>;
  /** A last column of buttons, whose header is for screen readers alone. */
  actions?: Cell<Row> | false;
  /** Shown in place of a table without rows. */
  empty?: ReactNode;
}

interface Column<Row> {
  header: string;
  cell: Cell<Row>;
  kind?: 'number' | 'actions';
}

const formatted = (value: ReactNode) => (typeof value === 'number' ? formatNumber(value) : value);

export function DataTable<Row>({ label, rows, keyOf, columns, actions, empty }: Props<Row>) {
  if (empty && rows.length === 0) return empty;
  const shown = Object.entries(columns).flatMap(([header, cell]): Column<Row> | [] => {
    if (typeof cell === 'object')
      return { header, kind: 'number', cell: (row) => formatted(cell.numeric(row)) };
    return cell ? { header, cell } : [];
  });
  if (actions) shown.push({ header: 'Actions', kind: 'actions', cell: actions });
  return (
    <div className={`${styles.card} ${styles.tableFrame}`}>
      <table className={styles.table} aria-label={label}>
        <thead>
          <tr>
            {shown.map(({ header, kind }) => (
              <th key={header} scope="col" data-end={kind}>
                {kind === 'actions' ? <VisuallyHidden>{header}</VisuallyHidden> : header}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {shown.map(({ header, cell, kind }, index) => (
                <td
                  key={header}
                  data-end={kind}
                  data-label={index > 0 && kind !== 'actions' ? header : undefined}
                >
                  <div>{cell(row)}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

const ROWS_AT_ONCE = 50;

/** For rows that are all at hand, and may be thousands. */
export function LongTable<Row>({ rows, ...table }: Props<Row>) {
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  return (
    <>
      <DataTable rows={rows.slice(0, shown)} {...table} />
      {rows.length > shown && <MoreButton onClick={() => setShown(shown + ROWS_AT_ONCE)} />}
    </>
  );
}

type PagedProps<Row> = Omit<Props<Row>, 'rows'> & Pick<PagesProps<Row[]>, 'query'>;

/** A list from `usePages`, in each of its states. */
export function PagedTable<Row>({ query, empty, ...table }: PagedProps<Row>) {
  return (
    <LoadedPages query={query} empty={empty}>
      {(rows) => <DataTable rows={rows} {...table} />}
    </LoadedPages>
  );
}
