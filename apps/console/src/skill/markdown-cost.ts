const MOST_CHARACTERS = 120_000;
const MOST_LINES = 4000;
const MOST_NESTING = 24;
const MOST_INDENT = 200;
const MOST_MARK_PAIRS = 3_000_000;
const MOST_CELLS = 30_000;

const TOO_DEEP = new RegExp(
  String.raw`^(?:[ \t]*(?:>|(?:[-+*]|\d{1,9}[.)])[ \t]|\[\^[^\]]*\]:)){${MOST_NESTING}}|^[ \t]{${MOST_INDENT}}`,
);
const INLINE_MARKS = /[[\]*_~`<|@]/g;

/** Every row of a table is padded to the widest. */
function cellsIn(block: string): number {
  const rows = block.split('\n');
  return rows.length * Math.max(...rows.map((row) => row.split('|').length));
}

/** The parser takes quadratic time over the marks of one block, and recurses once for each level of nesting. */
export function isCheapToParse(text: string): boolean {
  if (text.length > MOST_CHARACTERS) return false;
  const lines = text.split(/\r\n?|\n/);
  if (lines.length > MOST_LINES || lines.some((line) => TOO_DEEP.test(line))) return false;
  const blocks = lines.join('\n').split(/\n[ \t]*\n/);
  const pairs = blocks.reduce((sum, block) => sum + (block.match(INLINE_MARKS)?.length ?? 0) ** 2, 0);
  const cells = blocks.reduce((sum, block) => sum + cellsIn(block), 0);
  return pairs <= MOST_MARK_PAIRS && cells <= MOST_CELLS;
}
