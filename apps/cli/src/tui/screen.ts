import { widthOf } from '../terminal/measure.js';
import type { Style } from '../terminal/style.js';
import { complete } from './completion.js';
import { fold } from './fold.js';
import { bodyRows, lastPosition, layOut, MARGIN, NOTICE_ROWS } from './layout.js';
import type { State } from './state.js';

const SMALLEST = { columns: 30, rows: 10 };
const MAX_HINTED_CHOICES = 20;
const PAD = ' '.repeat(MARGIN);

export interface Screen {
  lines: string[];
  cursor?: { x: number; y: number };
}

/** The right side gives way first. */
function spread(left: string, right: string, width: number): string {
  const gap = width - widthOf(left) - widthOf(right);
  return gap > 0 ? left + ' '.repeat(gap) + right : left;
}

function header({ org, bundleId, profileId, status, size }: State, style: Style): string {
  const link = {
    online: style.green('online'),
    offline: style.yellow('offline, reconnecting'),
    closed: style.red('key refused'),
  }[status];
  const places = [org, bundleId && `bundle ${bundleId}`, profileId && `profile ${profileId}`]
    .filter(Boolean)
    .join(' · ');
  const room = size.columns - widthOf(`${PAD}Skillhive  ${link} `);
  const shown = places.length > room ? `${places.slice(0, Math.max(0, room - 1))}…` : places;
  return spread(`${PAD}${style.bold('Skillhive')} ${style.dim(shown)}`, link, size.columns);
}

function body(state: State, style: Style): string[] {
  const { title, lines } = layOut(state, style);
  const rows = bodyRows(state);
  const { view, position } = state;
  const picked = view.type === 'catalog' && view.catalog.bundles.length > 0 ? position + 1 : undefined;
  const top =
    picked === undefined ? position : Math.max(0, Math.min(picked - (rows >> 1), lines.length - rows));
  const shown = lines
    .slice(top, top + rows)
    .map((line, index) => (top + index === picked ? `${style.cyan('›')} ` : PAD) + line);
  const range = lines.length > rows ? `${top + 1}-${top + shown.length} of ${lines.length}` : '';
  return [
    spread(PAD + style.bold(title), style.dim(range), state.size.columns),
    '',
    ...shown,
    ...Array<string>(rows - shown.length).fill(''),
  ];
}

function noticeLines({ notice, pending, size }: State, style: Style): string[] {
  if (!notice) return [pending ? PAD + style.dim('Working…') : ''];
  const paint = notice.isError ? style.red : style.green;
  return fold(notice.text, size.columns - MARGIN).map((line) => PAD + paint(line));
}

function hints(state: State): string {
  if (state.prompt.text) return complete(state).choices.slice(0, MAX_HINTED_CHOICES).join('  ');
  const moves =
    state.view.type === 'catalog'
      ? '↑↓ choose · Enter inspect'
      : lastPosition(state) > 0
        ? '↑↓ PgUp PgDn scroll'
        : '↑ history';
  const all = [moves, state.back && 'Esc back', 'Tab complete', '/help', '/quit'].filter(Boolean);
  while (all.join(' · ').length > state.size.columns - MARGIN) all.pop();
  return all.join(' · ');
}

/** One row less than the terminal has: Ink clears the scrollback to draw a frame that fills it. */
export function screenOf(state: State, style: Style): Screen {
  const { columns, rows } = state.size;
  if (columns < SMALLEST.columns || rows < SMALLEST.rows) return { lines: [`Too small: ${columns}x${rows}`] };
  const rule = style.dim('─'.repeat(columns));
  const { text, cursor } = state.prompt;
  const room = columns - MARGIN - 1;
  const scrolled = Math.max(0, cursor - room);
  const notice = noticeLines(state, style);
  const upper = [header(state, style), rule, ...body(state, style)];
  const lines = [
    // A long notice covers the end of the body.
    ...[...upper.slice(0, Math.max(0, upper.length + NOTICE_ROWS - notice.length)), ...notice].slice(
      0,
      upper.length + NOTICE_ROWS,
    ),
    rule,
    `${style.cyan('>')} ${text.slice(scrolled, scrolled + room + 1)}`,
    PAD + style.dim(hints(state)),
  ];
  return { lines, cursor: { x: MARGIN + cursor - scrolled, y: lines.length - 2 } };
}
