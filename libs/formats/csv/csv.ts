import Papa from 'papaparse';

export type Cell = string | number | null;

/** A spreadsheet skips blanks and invisible characters before a sign, and may take its full-width form for it. */
const FORMULA = /^[\t\r\n]|^[\s\p{Cc}\p{Cf}]*[=+\-@]/u;
/** Where the list separator is a semicolon or a tab, a reader may begin a new cell inside ours. */
const BEFORE_INNER_FORMULA = /[;\t\r\n](?=[ "]*[=+\-@＝＋－＠])/g;

/** Papa Parse's own `escapeFormulae` looks at a cell's first character alone. */
function disarmed(cell: Cell): string {
  const text = String(cell ?? '');
  const guard = FORMULA.test(text.normalize('NFKC')) ? "'" : '';
  return guard + text.replace(BEFORE_INNER_FORMULA, "$&'");
}

/** Without it, Excel does not read the file as UTF-8. */
export const BYTE_ORDER_MARK = '\ufeff';

/** One line of RFC 4180. An apostrophe goes before whatever a spreadsheet would run as a formula. */
export const csvLine = (cells: Cell[]): string =>
  `${Papa.unparse([cells.map(disarmed)], { quotes: true })}\r\n`;

export type CsvColumns<Row> = Record<string, (row: Row) => Cell | undefined>;

/** The pieces of a whole file, headed by the columns' names. */
export const toCsv = <Row>(rows: Row[], columns: CsvColumns<Row>): string[] => [
  BYTE_ORDER_MARK,
  csvLine(Object.keys(columns)),
  ...rows.map((row) => csvLine(Object.values(columns).map((cell) => cell(row) ?? null))),
];
