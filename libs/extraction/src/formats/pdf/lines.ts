/** A run of text on one baseline. `y` grows down the page. */
export interface Span {
  text: string;
  left: number;
  right: number;
  y: number;
  size: number;
  /** Whether its font has a fixed width. */
  fixed: boolean;
}

// Distances are in multiples of the font's size.
const WORD_GAP = 0.15;
const CELL_GAP = 0.7;
const LABEL_GAP = 4;
const RAISED = 0.5;

const MARKER = /^(?:\d{1,3}[.)]|[•◦▪■●○‣⁃–\uE000-\uF8FF-])$/;

export const onOneBaseline = (a: Span, b: Span): boolean =>
  Math.abs(a.y - b.y) < RAISED * Math.max(a.size, b.size);

export const characterWidth = ({ left, right, text }: Span): number => (right - left) / text.length || 1;

/** Joins spans into lines, in the order in which they are drawn. A wide gap ends a line: a cell or a column follows. */
export function linesOf(spans: Span[]): Span[] {
  const lines: Span[] = [];
  for (const span of spans) {
    const line = lines.at(-1);
    const spaces = line && spacesBetween(line, span);
    if (!line || spaces === undefined) {
      lines.push({ ...span });
      continue;
    }
    if (span.text.length > line.text.length) Object.assign(line, { size: span.size, y: span.y });
    line.text += ' '.repeat(spaces) + span.text;
    line.right = span.right;
    line.fixed &&= span.fixed;
  }
  return lines;
}

function spacesBetween(line: Span, span: Span): number | undefined {
  if (!onOneBaseline(line, span)) return undefined;
  const gap = (span.left - line.right) / span.size;
  // Right-to-left text is drawn towards the left.
  if (span.right <= line.left + span.size / 2) return line.left - span.right < span.size ? 1 : undefined;
  if (gap < WORD_GAP) return 0;
  if (line.fixed && span.fixed) {
    return Math.min(Math.max(1, Math.round((span.left - line.right) / characterWidth(span))), 80);
  }
  return gap < (MARKER.test(line.text) ? LABEL_GAP : CELL_GAP) ? 1 : undefined;
}
