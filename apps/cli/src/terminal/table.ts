import stringWidth from 'string-width';
import { oneLine } from '#libs/kernel';
import type { Paint, Style } from './style.js';

export interface Column<Row> {
  title: string;
  cell: (row: Row) => string | number | null | undefined;
  paint?: (row: Row) => Paint;
  align?: 'right';
  /** The side that gives way on a narrow terminal. Columns without it, such as keys, stay whole. */
  cut?: 'start' | 'end';
}

const GAP = '  ';
const NARROWEST_CUT = 12;

const widthOf = (text: string) => (/^[ -~]*$/.test(text) ? text.length : stringWidth(text));

function cutTo(width: number, text: string, side: 'start' | 'end'): string {
  if (widthOf(text) <= width) return text;
  // No terminal is wide enough for more, and segmenting a huge text is slow.
  const near = side === 'end' ? text.slice(0, width * 8) : text.slice(-width * 8);
  const graphemes = Array.from(new Intl.Segmenter().segment(near), ({ segment }) => segment);
  const kept: string[] = [];
  let room = width - 1;
  for (const grapheme of side === 'end' ? graphemes : graphemes.reverse()) {
    room -= widthOf(grapheme);
    if (room < 0) break;
    kept.push(grapheme);
  }
  return side === 'end' ? `${kept.join('')}…` : `…${kept.reverse().join('')}`;
}

/** Lowers one cap on the columns that may be cut until the table fits, so the widest give way first. */
function fit(natural: number[], mayCut: boolean[], available: number): number[] {
  const capped = (cap: number) =>
    natural.map((width, index) => (mayCut[index] ? Math.min(width, cap) : width));
  const total = (widths: number[]) => widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length);
  if (total(natural) <= available) return natural;
  let cap = Math.max(available, NARROWEST_CUT);
  while (cap > NARROWEST_CUT && total(capped(cap)) > available) cap--;
  return capped(cap);
}

/** Aligned lines under a heading. A column with nothing in it is left out. */
export function table<Row>(
  rows: readonly Row[],
  columns: Column<Row>[],
  style: Style,
  ifEmpty?: string,
): string[] {
  if (rows.length === 0) return ifEmpty ? [ifEmpty] : [];
  const filled = columns
    .map((column) => ({ ...column, texts: rows.map((row) => oneLine(String(column.cell(row) ?? ''))) }))
    .filter(({ texts }) => texts.some(Boolean));
  const widths = fit(
    filled.map(({ title, texts }) =>
      texts.reduce((most, text) => Math.max(most, widthOf(text)), title.length),
    ),
    filled.map(({ cut }) => !!cut),
    style.width,
  );

  const line = (cellOf: (column: (typeof filled)[number]) => [string, Paint | undefined]) =>
    filled
      .map((column, index) => {
        const [whole, paint = String] = cellOf(column);
        const width = widths[index] ?? 0;
        const text = cutTo(width, whole, column.cut ?? 'end');
        const padding = ' '.repeat(width - widthOf(text));
        const painted = text && paint(text);
        return column.align === 'right' ? padding + painted : painted + padding;
      })
      .join(GAP)
      .trimEnd();

  return [
    line(({ title }) => [title.toUpperCase(), style.dim]),
    ...rows.map((row, index) => line(({ texts, paint }) => [texts[index] ?? '', paint?.(row)])),
  ];
}
