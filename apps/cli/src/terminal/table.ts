import { oneLine } from '#libs/kernel';
import { widthOf } from './measure.js';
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
const NARROWEST_COLUMN = 12;
const NARROWEST_CELL = 4;
const USUAL_ROWS = 0.95;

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

const total = (widths: number[]) => widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length);

/** Lowers one cap on the columns that may be cut until the widths fit, so the widest give way first. */
function fit(widths: number[], mayCut: boolean[], available: number, narrowest: number): number[] {
  if (total(widths) <= available) return widths;
  const capped = (cap: number) =>
    widths.map((width, index) => (mayCut[index] ? Math.min(width, cap) : width));
  let cap = Math.max(available, narrowest);
  while (cap > narrowest && total(capped(cap)) > available) cap--;
  return capped(cap);
}

/** When room is short, a few long keys stick out of their column rather than squeeze every row. */
function columnWidths(
  columns: { title: string; texts: string[]; cut?: string }[],
  available: number,
): number[] {
  const covering = (share: number) =>
    columns.map(({ title, texts, cut }) => {
      const widths = texts.map(widthOf).sort((left, right) => left - right);
      return Math.max(title.length, widths[Math.ceil(widths.length * (cut ? 1 : share)) - 1] ?? 0);
    });
  const mayCut = columns.map(({ cut }) => !!cut);
  const natural = covering(1);
  if (total(natural) <= available || !mayCut.includes(true)) return natural;
  return fit(covering(USUAL_ROWS), mayCut, available, NARROWEST_COLUMN);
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
  const mayCut = filled.map(({ cut }) => !!cut);
  const usual = columnWidths(filled, style.width);

  const line = (cells: { text: string; paint?: Paint }[]) => {
    const wanted = cells.map(({ text }, index) =>
      Math.max(usual[index] ?? 0, mayCut[index] ? 0 : widthOf(text)),
    );
    const widths = fit(wanted, mayCut, style.width, NARROWEST_CELL);
    const padded = cells.map(({ text: whole, paint = String }, index) => {
      const width = widths[index] ?? 0;
      const text = cutTo(width, whole, filled[index]?.cut ?? 'end');
      const padding = ' '.repeat(width - widthOf(text));
      const painted = text && paint(text);
      return filled[index]?.align === 'right' ? padding + painted : painted + padding;
    });
    return padded.join(GAP).trimEnd();
  };

  return [
    line(filled.map(({ title }) => ({ text: title.toUpperCase(), paint: style.dim }))),
    ...rows.map((row, index) =>
      line(filled.map(({ texts, paint }) => ({ text: texts[index] ?? '', paint: paint?.(row) }))),
    ),
  ];
}
